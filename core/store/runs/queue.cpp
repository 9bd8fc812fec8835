#include "core/store/runs/queue.h"

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/lock.h"
#include "core/experiment/executors/runner.h"
#include "core/experiment/plan/planner.h"
#include "core/store/database/sql.h"
#include "core/store/runs/run_record.h"

namespace outspan {
namespace {

// Paths into the workspace start from the run's folder, so that they survive a move.
void make_portable(Json& value, const std::string& inside) {
  if (value.is_structured()) {
    for (Json& item : value) make_portable(item, inside);
  } else if (value.is_string() && value.get_ref<const std::string&>().starts_with(inside)) {
    value = "../../" + value.get<std::string>().substr(inside.size());
  }
}

// The run that has this plan, or else a new row. Until its folder exists, a row is no run.
RunId reserve_run(const Workspace& workspace, const std::string& name, const std::string& plan_hash) {
  RunId run = 0;
  workspace.database().write([&](SQLite::Database& db) {
    SQLite::Statement same(db, "SELECT id FROM runs WHERE plan_hash = ? ORDER BY id");
    if (with(same, plan_hash).executeStep()) return read_row(same, run);
    execute(db, "INSERT INTO runs (name, plan_hash, created) VALUES (?, ?, unixepoch())", name, plan_hash);
    run = db.getLastInsertRowid();
  });
  return run;
}

template <class... Values>
void update(const Workspace& workspace, const char* sql, const Values&... values) {
  workspace.database().write([&](SQLite::Database& db) { execute(db, sql, values...); });
}

}  // namespace

RunId add_run(const Workspace& workspace, const ExperimentFile& experiment, const Placement& placement,
              const Reporter& reporter) {
  workspace.database().require_writable();  // before the data is read, which may take long
  const Plan plan = plan_experiment(parse_experiment(experiment.document, experiment.folder));
  return add_run(workspace, experiment, plan, placement, reporter);
}

RunId add_run(const Workspace& workspace, const ExperimentFile& experiment, const Plan& plan,
              const Placement& placement, const Reporter& reporter) {
  workspace.database().require_writable();
  Json document = with_absolute_paths(experiment.document, experiment.folder);
  make_portable(document, workspace.folder() / "");

  const FileLock lock = FileLock::take(runs_lock(workspace));
  adopt_runs(workspace);
  stage_plan(plan, workspace.steps(), reporter);

  // The folder gets its number only when it is whole.
  const Path draft = workspace.runs() / "draft";
  write_json(draft / "experiment.json", document);
  save_plan(plan, draft / "plan.json");
  const RunId run = reserve_run(workspace, plan.name, sha256_of_file(draft / "plan.json"));
  const RunFiles files(workspace, run);
  if (fs::exists(files.folder)) {
    fs::rename(draft / "experiment.json", files.experiment);
    fs::rename(draft / "plan.json", files.plan);
    fs::remove_all(draft);
  } else {
    fs::rename(draft, files.folder);
  }
  if (!FileLock::is_held(files.lock)) set_placement(workspace, run, placement);
  update(workspace, "UPDATE runs SET archived = 0, revision = revision + 1 WHERE id = ?", run);
  return run;
}

void queue_run(const Workspace& workspace, RunId run) {
  const RunFiles files(workspace, run);
  workspace.database().write([&](SQLite::Database& db) {
    // A run that is under way needs no place, unless it is about to stop.
    execute(db, R"(
        UPDATE runs SET position = (SELECT coalesce(max(position), 0) + 1 FROM runs), failure = '',
                        claimed = claimed AND ?2
        WHERE id = ?1 AND position IS NULL AND NOT (claimed AND ?2 AND NOT ?3))",
            run, FileLock::is_held(files.lock), fs::exists(files.stop));
  });
}

void stop_run(const Workspace& workspace, RunId run) {
  update(workspace, "UPDATE runs SET position = NULL WHERE id = ? AND position IS NOT NULL", run);
  const RunFiles files(workspace, run);
  if (FileLock::is_held(files.lock)) write_file(files.stop, "");
}

void move_run(const Workspace& workspace, RunId run, int places) {
  workspace.database().write([&](SQLite::Database& db) {
    std::vector<RunId> order;
    SQLite::Statement queued(db, "SELECT id FROM runs WHERE position IS NOT NULL ORDER BY position");
    while (queued.executeStep()) read_row(queued, order.emplace_back());
    const auto from = std::ranges::find(order, run) - order.begin();
    if (std::erase(order, run) == 0) return;
    order.insert(order.begin() + std::clamp<std::ptrdiff_t>(from + places, 0, std::ssize(order)), run);
    std::int64_t position = 0;
    for (const RunId id : order) execute(db, "UPDATE runs SET position = ? WHERE id = ?", ++position, id);
  });
}

void rename_run(const Workspace& workspace, RunId run, const std::string& name) {
  if (name.empty()) throw InputError("A run needs a name; type one.");
  update(workspace, "UPDATE runs SET name = ? WHERE id = ?", name, run);
}

void archive_run(const Workspace& workspace, RunId run, bool archived) {
  update(workspace, "UPDATE runs SET archived = ? WHERE id = ?", archived, run);
}

ExperimentFile experiment_of(const Workspace& workspace, RunId run) {
  const RunFiles files(workspace, run);
  return {with_absolute_paths(read_json(files.experiment), files.folder), files.folder};
}

}  // namespace outspan
