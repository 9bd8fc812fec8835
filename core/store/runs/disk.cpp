#include "core/store/runs/disk.h"

#include <algorithm>
#include <fstream>

#include "core/base/lock.h"
#include "core/experiment/executors/repair.h"
#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/step_folder.h"
#include "core/store/database/sql.h"
#include "core/store/runs/run_record.h"
#include "core/text/tokenizer_files.h"

namespace outspan {
namespace {

// The steps of some runs, and of all the others.
struct StepOwners {
  std::set<StepId> chosen;
  std::set<StepId> others;

  void add(const Plan& plan, bool is_chosen) {
    for (const PlannedStep& step : plan.steps) (is_chosen ? chosen : others).insert(step.id);
  }
};

// Renames it first, so that a crash leaves no half of a step that still looks done.
Path set_aside(const Path& folder) {
  Path aside = folder.parent_path() / ("deleted-" + folder.filename().string());
  std::error_code error;
  fs::remove_all(aside, error);
  fs::rename(folder, aside, error);
  if (error && error != std::errc::no_such_file_or_directory) throw_write_error(folder, error.value());
  return aside;
}

StepOwners owners_on_disk(const Workspace& workspace, const std::set<RunId>& runs) {
  StepOwners owners;
  for (const RunId id : run_folders(workspace)) {
    try {
      owners.add(load_plan(RunFiles(workspace, id).plan), runs.contains(id));
    } catch (const Error&) {
      if (runs.contains(id)) continue;
      throw Error(strf("Run {} has a damaged plan, so the steps that it needs are unknown; delete it first.", id));
    }
  }
  return owners;
}

void forget_logs(SQLite::Database& db, const StepId& step) {
  // '0' follows '/', so the range holds the step's log and those of its trials.
  execute(db, "DELETE FROM logs WHERE name >= ?1 AND name < ?1 || '0'", step);
}

// A search's trial lies in the folder of its step.
void require_whole_model(const Workspace& workspace, const Path& model) {
  if (!model.string().starts_with(workspace.steps().string())) return;
  for (const Path& folder : {model, model.parent_path()}) {
    const std::string damage = damage_in(folder, Check::thorough);
    if (!damage.empty()) throw Error(strf("{}; run the experiment again to remake it.", damage));
  }
}

}  // namespace

DiskUse disk_use(const Workspace& workspace, const Snapshot& snapshot, const std::set<RunId>& runs) {
  StepOwners owners;
  for (const Run& run : snapshot.runs) owners.add(*run.plan, runs.contains(run.id));
  DiskUse use;
  for (const RunId run : runs) use.own = use.total += folder_size(workspace.run_folder(run));
  for (const StepId& step : owners.chosen) {
    const std::uintmax_t bytes = folder_size(workspace.steps() / step);
    use.total += bytes;
    if (!owners.others.contains(step)) use.own += bytes;
  }
  return use;
}

// Files go before rows, because this is the remedy for a disk so full that the database cannot be written.
void delete_runs(const Workspace& workspace, const std::set<RunId>& runs) {
  workspace.database().require_writable();
  const FileLock lock = FileLock::take(runs_lock(workspace));
  StepOwners owners = owners_on_disk(workspace, runs);
  std::erase_if(owners.chosen, [&](const StepId& step) { return owners.others.contains(step); });

  const auto refuse = [&](RunId run) {
    return Error(strf("'{}' is running; stop it before you delete it.", run_record(workspace, run).name));
  };
  for (const RunId run : runs) {
    if (FileLock::is_held(RunFiles(workspace, run).lock)) throw refuse(run);
  }
  if (std::ranges::any_of(owners.chosen, [&](const StepId& step) {
        return step_state(workspace.steps(), step) == StepState::running;
      })) {
    throw Error("A step is still running, perhaps as a Slurm job; retry its run and stop it, then delete it.");
  }
  std::vector<Path> doomed;
  for (const RunId run : runs) {
    const auto idle = FileLock::try_take(RunFiles(workspace, run).lock);
    if (!idle) throw refuse(run);
    doomed.push_back(set_aside(workspace.run_folder(run)));
  }
  for (const StepId& step : owners.chosen) doomed.push_back(set_aside(workspace.steps() / step));
  for (const Path& folder : doomed) {
    std::error_code error;
    fs::remove_all(folder, error);
    if (error) throw_write_error(folder, error.value());
  }

  workspace.database().write([&](SQLite::Database& db) {
    for (const RunId run : runs) execute(db, "DELETE FROM runs WHERE id = ?", run);
    for (const StepId& step : owners.chosen) forget_logs(db, step);
  });
}

void repair_run(const Workspace& workspace, RunId run, const Plan& plan, const Reporter& reporter) {
  const Path steps = workspace.steps();
  {
    const FileLock no_staging = FileLock::take(runs_lock(workspace));
    remove_partial_files(workspace.run_folder(run));
    for (const PlannedStep& step : plan.steps) remove_partial_files(steps / step.id);
  }
  reopen_damaged_steps(plan, steps, reporter);
  // The index would go on reading a new log from where the old one ended.
  workspace.database().write([&](SQLite::Database& db) {
    for (const PlannedStep& step : plan.steps) {
      if (!fs::exists(event_log(steps / step.id))) forget_logs(db, step.id);
    }
  });
}

void export_model(const Workspace& workspace, const Result& result, const Path& folder) {
  const std::string label = result.planned->label();
  if (!result.planned->members.empty()) {
    throw Error(strf("'{}' combines the answers of several models; export its members instead.", label));
  }
  const std::optional<std::string> model = model_of(workspace.steps(), result.planned->answers);
  const Path source = model.value_or("");
  if (model && !source.is_absolute()) {
    throw Error(strf("'{}' is the Hub's {} unchanged; load it by that name.", label, *model));
  }
  if (!model || !fs::exists(source / "model.safetensors")) {
    throw Error(strf("The weights of '{}' were not kept; run its experiment in a new workspace.", label));
  }
  require_whole_model(workspace, source);
  if (fs::exists(folder) && !fs::is_empty(folder)) {
    throw InputError(strf("{} is not empty; name a new folder for the model.", folder.string()));
  }
  // The configuration comes last, so that a copy that broke off does not load.
  Names files = tokenizer_files();
  files.insert(files.end(), {"model.safetensors", "config.json"});
  for (const std::string& name : files) {
    if (!fs::exists(source / name)) continue;
    write_pieces(folder / name, [&](const ByteSink& sink) { read_pieces(source / name, sink); });
  }
}

std::string log_tail(const Workspace& workspace, RunId run, std::size_t bytes) {
  std::ifstream file(RunFiles(workspace, run).log, std::ios::binary | std::ios::ate);
  if (!file) return "";
  const std::streamoff start = std::max<std::streamoff>(0, file.tellg() - static_cast<std::streamoff>(bytes));
  file.seekg(start);
  std::string text;
  if (start > 0) std::getline(file, text);  // the rest of a line that was cut
  return text.assign(std::istreambuf_iterator<char>(file), {});
}

}  // namespace outspan
