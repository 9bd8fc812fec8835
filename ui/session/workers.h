#pragma once

#include "core/store/runs/runs.h"

// The window never trains: it leaves its queue to detached workers.

namespace outspan {

// Starts `outspan work` in a session of its own, so that it outlives the window and its terminal.
void start_worker(const Workspace& workspace, Executor executor);

// Where those workers' standard error goes.
Path worker_log(const Workspace& workspace);

// The executor of a queued run that no worker seems to be coming for.
std::optional<Executor> unattended(const Snapshot& snapshot);

}  // namespace outspan
