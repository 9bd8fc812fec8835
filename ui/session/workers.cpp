#include "ui/session/workers.h"

#include <QProcess>
#include <algorithm>
#include <functional>

#include "core/base/install.h"
#include "ui/common/text.h"

namespace outspan {

void start_worker(const Workspace& workspace, Executor executor) {
  make_folder(worker_log(workspace).parent_path());
  QProcess worker;
  worker.setProgram(qs(outspan_program().string()));
  worker.setArguments({"work", "--workspace", qs(workspace.folder().string()), "--executor", qs(name_of(executor))});
  worker.setStandardInputFile(QProcess::nullDevice());
  worker.setStandardOutputFile(QProcess::nullDevice());
  worker.setStandardErrorFile(qs(worker_log(workspace).string()), QIODevice::Append);
  if (!worker.startDetached()) {
    throw Error(strf("{} does not start; install it beside the window's program.", outspan_program().string()));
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
