#include "ui/session/workers.h"

#include <algorithm>
#include <functional>

#include "core/base/install.h"
#include "core/base/process.h"

namespace outspan {

void start_worker(const Workspace& workspace, Executor executor) {
  const Names command{outspan_program(), "work", "--workspace", workspace.folder(), "--executor", name_of(executor)};
  try {
    start_detached(command, worker_log(workspace));
  } catch (const StartError&) {
    throw Error(strf("{} does not start; install it beside the window's program.", command.front()));
  }
}

Path worker_log(const Workspace& workspace) {
  return workspace.folder() / "workers" / "log";
}

std::optional<Executor> unattended(const Snapshot& snapshot) {
  const auto any = [&](Executor executor, auto test) {
    return std::ranges::any_of(snapshot.runs, [&](const Run& run) { return run.executor == executor && test(run); });
  };
  const auto queued = [](const Run& run) { return run.state == RunState::queued; };
  if (any(Executor::slurm, queued)) return Executor::slurm;
  if (any(Executor::local, queued) && !any(Executor::local, std::mem_fn(&Run::alive))) return Executor::local;
  return std::nullopt;
}

}  // namespace outspan
