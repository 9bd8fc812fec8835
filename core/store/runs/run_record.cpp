#include "core/store/runs/run_record.h"

#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>

#include "core/base/hash.h"
#include "core/store/database/sql.h"

namespace outspan {
namespace {

std::vector<RunRecord> select_runs(const Workspace& workspace, std::optional<RunId> only) {
  std::vector<RunRecord> records;
  workspace.database().read([&](SQLite::Database& db) {
    SQLite::Statement query(db, R"(
        SELECT id, name, created, archived, position, failure, claimed, revision, host, executor, device,
               slurm_partition, slurm_gpus, slurm_time
        FROM runs WHERE ?1 IS NULL OR id = ?1 ORDER BY id)");
    for (with(query, only); query.executeStep();) {
      RunRecord& run = records.emplace_back();
      SlurmOptions& slurm = run.placement.slurm;
      std::string executor;
      read_row(query, run.id, run.name, run.created, run.archived, run.position, run.failure, run.claimed, run.revision,
               run.host, executor, run.placement.device, slurm.partition, slurm.gpus, slurm.time_limit);
      run.placement.executor = named<Executor>(executor);
    }
  });
  return records;
}

struct Foundling {
  RunId id = 0;
  std::string name;
  std::string plan_hash;
  std::int64_t created = 0;
};

Foundling examine(const Workspace& workspace, RunId id) {
  Foundling found{id, strf("run {}", id)};
  const Path plan = RunFiles(workspace, id).plan;
  try {
    found.name = load_plan(plan).name;
    found.plan_hash = sha256_of_file(plan);
    found.created = std::chrono::system_clock::to_time_t(
        time_point_cast<std::chrono::seconds>(std::chrono::file_clock::to_sys(fs::last_write_time(plan))));
  } catch (const Error&) {
    // It is listed all the same, so that the user learns of the damage and can delete it.
    return found;
  }
  return found;
}

}  // namespace

Path runs_lock(const Workspace& workspace) {
  return workspace.runs() / "lock";
}

std::set<RunId> run_folders(const Workspace& workspace) {
  std::set<RunId> ids;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(workspace.runs(), absent)) {
    const std::string name = entry.path().filename();
    RunId id = 0;
    std::from_chars(name.data(), name.data() + name.size(), id);
    if (id > 0 && name == std::to_string(id)) ids.insert(id);
  }
  return ids;
}

void adopt_runs(const Workspace& workspace) {
  std::set<RunId> ids = run_folders(workspace);
  workspace.database().read([&](SQLite::Database& db) {
    for (SQLite::Statement query(db, "SELECT id FROM runs"); query.executeStep();) {
      ids.erase(query.getColumn(0).getInt64());
    }
  });
  if (ids.empty()) return;
  std::vector<Foundling> found;
  found.reserve(ids.size());
  for (const RunId id : ids) found.push_back(examine(workspace, id));
  workspace.database().write_index([&](SQLite::Database& db) {
    SQLite::Statement insert(db, "INSERT OR IGNORE INTO runs (id, name, plan_hash, created) VALUES (?, ?, ?, ?)");
    for (const Foundling& run : found) with(insert, run.id, run.name, run.plan_hash, run.created).exec();
  });
}

std::vector<RunRecord> run_records(const Workspace& workspace) {
  std::vector<RunRecord> records = select_runs(workspace, std::nullopt);
  const std::set<RunId> present = run_folders(workspace);
  std::erase_if(records, [&](const RunRecord& run) { return !present.contains(run.id); });
  return records;
}

RunRecord run_record(const Workspace& workspace, RunId run) {
  const std::vector<RunRecord> found = select_runs(workspace, run);
  if (found.empty() || !fs::exists(workspace.run_folder(run))) {
    throw Error(strf("Run {} is no longer in {}; launch its experiment again.", run, workspace.folder().string()));
  }
  return found.front();
}

void set_placement(const Workspace& workspace, RunId run, const Placement& placement) {
  workspace.database().write([&](SQLite::Database& db) {
    const SlurmOptions& slurm = placement.slurm;
    execute(db, R"(
        UPDATE runs SET executor = ?, device = ?, slurm_partition = ?, slurm_gpus = ?, slurm_time = ? WHERE id = ?)",
            name_of(placement.executor), placement.device, slurm.partition, slurm.gpus, slurm.time_limit, run);
  });
}

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace outspan
