#include "core/store/runs/worker.h"

#include <algorithm>
#include <array>
#include <condition_variable>
#include <ctime>
#include <thread>

#include "core/base/install.h"
#include "core/base/interrupt.h"
#include "core/base/lock.h"
#include "core/base/process.h"
#include "core/experiment/executors/runner.h"
#include "core/store/database/sql.h"
#include "core/store/runs/disk.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/run_record.h"
#include "core/store/runs/submissions.h"

namespace outspan {
namespace {

// Interrupts this process when `asked` turns true, and withdraws that when it is destroyed.
class StopWatcher {
 public:
  explicit StopWatcher(std::function<bool()> asked)
      : thread_([asked = std::move(asked)](const std::stop_token& ending) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any sleeper;
          bool fired = false;
          while (!ending.stop_requested()) {
            if (!interrupted() && asked()) set_interrupted(fired = true);
            sleeper.wait_for(lock, ending, std::chrono::milliseconds(100), [] { return false; });
          }
          if (fired) set_interrupted(false);
        }) {}

 private:
  std::jthread thread_;
};

bool stop_asked(const RunFiles& files) {
  std::error_code unknown;
  return fs::exists(files.stop, unknown);
}

// Adds a process that takes the run's steps on another GPU.
void add_assistant(ChildProcesses& assistants, const Workspace& workspace, RunId run, const std::string& device,
                   const Reporter& reporter) {
  try {
    assistants.start({outspan_program(), "work", "--workspace", workspace.folder(), "--assist", std::to_string(run),
                      "--device", device});
  } catch (const StartError& error) {
    reporter.warn(strf("No process starts for {} ({}).", device, error.cause));
  }
}

void write_log(const Path& log, const std::string& text) {
  std::array<char, 32> stamp{};
  std::tm local{};
  const std::time_t now = std::time(nullptr);
  std::strftime(stamp.data(), stamp.size(), "%F %T", ::localtime_r(&now, &local));
  try {
    append_file(log, strf("{}  {}\n", stamp.data(), text));
  } catch (const Error&) {
    return;  // a full disk is reported by the step that meets it
  }
}

Reporter logging_to(const Path& log, const Reporter& reporter) {
  return {reporter.progress,
          [log, reporter](const std::string& text) {
            write_log(log, text);
            reporter.note(text);
          },
          [log, reporter](const std::string& text) {
            write_log(log, "Warning: " + text);
            reporter.warn(text);
          }};
}

// For the holder of the run's lock. With `only_queued`, it fails if the run has left the queue meanwhile.
bool claim(const Workspace& workspace, RunId run, bool only_queued) {
  bool claimed = false;
  workspace.database().write([&](SQLite::Database& db) {
    claimed = execute(db, R"(
        UPDATE runs SET claimed = 1, position = NULL, failure = '', revision = revision + 1, host = ?
        WHERE id = ? AND (position IS NOT NULL OR NOT ?))",
                      host_name(), run, only_queued) > 0;
    if (claimed) fs::remove(RunFiles(workspace, run).stop);
  });
  return claimed;
}

void release(const Workspace& workspace, RunId run, const std::string& failure) {
  workspace.database().write([&](SQLite::Database& db) {
    execute(db, "UPDATE runs SET claimed = 0, failure = ?, revision = revision + 1 WHERE id = ?", failure, run);
  });
}

void run_here(const Workspace& workspace, RunId run, const Plan& plan, const std::string& device,
              const Engines& engines, const Reporter& reporter) {
  const Names devices = engines.devices(device);
  const std::unique_ptr<Engine> engine = engines.make(devices.front());
  reporter.note(strf("Running {} on {}: {}", plan.name, host_name(), engine->device()));
  ChildProcesses assistants;
  for (std::size_t i = 1; i < devices.size(); ++i) add_assistant(assistants, workspace, run, devices[i], reporter);
  run_plan(plan, workspace.steps(), *engine, reporter);
}

void run_steps(const Workspace& workspace, RunId run, const Placement& placement, const Engines& engines,
               const Reporter& reporter) {
  const RunFiles files(workspace, run);
  const StopWatcher watcher([files] { return stop_asked(files); });
  const Plan plan = load_plan(files.plan);
  repair_run(workspace, run, plan, reporter);
  if (placement.executor == Executor::slurm) {
    SlurmOptions options = placement.slurm;
    options.device = placement.device;
    run_plan_on_slurm(plan, workspace.steps(), options, reporter);
  } else {
    run_here(workspace, run, plan, placement.device, engines, reporter);
  }
  write_submissions(workspace, run, plan, reporter);
}

// Carries out a claimed run, and records how it ended.
void lead(const Workspace& workspace, RunId run, const Placement& placement, const Engines& engines,
          const Reporter& reporter) {
  const Path log = RunFiles(workspace, run).log;
  try {
    run_steps(workspace, run, placement, engines, logging_to(log, reporter));
  } catch (const std::exception& error) {
    const bool stopped = dynamic_cast<const Interrupted*>(&error) != nullptr;
    write_log(log, stopped ? "Stopped." : strf("Failed: {}", error.what()));
    release(workspace, run, stopped ? "" : error.what());
    throw;
  }
  write_log(log, "Done.");
  release(workspace, run, "");
}

// The queued runs that nobody works on, first to last.
std::vector<RunRecord> waiting_runs(const Workspace& workspace, Executor executor) {
  std::vector<RunRecord> runs = run_records(workspace);
  std::erase_if(runs, [&](const RunRecord& run) {
    return !run.position || run.placement.executor != executor || FileLock::is_held(RunFiles(workspace, run.id).lock);
  });
  std::ranges::sort(runs, {}, &RunRecord::position);
  return runs;
}

// False if no run could be taken.
bool work_on_next(const Workspace& workspace, Executor executor, const std::string& device, const Engines& engines,
                  const Reporter& reporter) {
  for (RunRecord& run : waiting_runs(workspace, executor)) {
    const auto lock = FileLock::try_take(RunFiles(workspace, run.id).lock);
    if (!lock || !claim(workspace, run.id, /*only_queued=*/true)) continue;
    if (!device.empty()) run.placement.device = device;
    try {
      lead(workspace, run.id, run.placement, engines, reporter);
    } catch (const Interrupted&) {
      throw_if_interrupted();  // a signal ends the worker; Stop ends only the run
    } catch (const std::exception& error) {
      reporter.warn(strf("{} failed: {}", run.name, error.what()));
    }
    return true;
  }
  return false;
}

}  // namespace

void carry_out(const Workspace& workspace, RunId run, const Placement& placement, const Engines& engines,
               const Reporter& reporter) {
  const RunFiles files(workspace, run);
  std::optional<FileLock> lock = FileLock::try_take(files.lock);
  if (!lock) {
    reporter.note("Another process is working on this run; this one ends with it.");
    if (placement.executor == Executor::local && run_record(workspace, run).placement.executor == Executor::local) {
      assist(workspace, run, *engines.make(placement.device), reporter);
    }
    lock = FileLock::take(files.lock);
    if (stop_asked(files)) throw Interrupted();
  }
  claim(workspace, run, /*only_queued=*/false);
  lead(workspace, run, placement, engines, reporter);
}

void drain_queue(const Workspace& workspace, Executor executor, const std::string& device, const Engines& engines,
                 const Reporter& reporter) {
  workspace.database().require_writable();
  if (executor == Executor::slurm) {
    work_on_next(workspace, executor, device, engines, reporter);
    return;
  }
  const Path seat = workspace.folder() / "workers" / (host_name() + (device.empty() ? "" : "-" + device));
  // The queue is looked at again once the seat is free: a worker that came just before found it taken, and left.
  while (!waiting_runs(workspace, executor).empty()) {
    const auto seated = FileLock::try_take(seat);
    if (!seated) return reporter.note("A worker on this machine is draining the queue already.");
    while (work_on_next(workspace, executor, device, engines, reporter)) {
      Monitor(workspace).refresh();  // so that the next window has nothing to index
    }
  }
}

void assist(const Workspace& workspace, RunId run, Engine& engine, const Reporter& reporter) {
  const RunFiles files(workspace, run);
  try {
    const StopWatcher watcher([files] { return stop_asked(files) || !FileLock::is_held(files.lock); });
    run_plan(load_plan(files.plan), workspace.steps(), engine, logging_to(files.log, reporter));
  } catch (const Interrupted&) {
    throw_if_interrupted();
  }
}

}  // namespace outspan
