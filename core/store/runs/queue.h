#pragma once

#include <string>

#include "core/base/reporter.h"
#include "core/experiment/file/experiment.h"
#include "core/store/runs/runs.h"

// What users do to runs. All of it may wait for the disk, so the window calls it in the background.

namespace outspan {

// Plans the experiment and copies its data in, but does not start it. A plan that is already there gives that run.
RunId add_run(const Workspace& workspace, const ExperimentFile& experiment, const Placement& placement,
              const Reporter& reporter = {});

// The same, for an experiment that has been planned already.
RunId add_run(const Workspace& workspace, const ExperimentFile& experiment, const Plan& plan,
              const Placement& placement, const Reporter& reporter);

// Puts a new, stopped or failed run at the end of the queue. It goes on from its checkpoints.
void queue_run(const Workspace& workspace, RunId run);

// Takes a run out of the queue, or asks whoever works on it to save a checkpoint and stop.
void stop_run(const Workspace& workspace, RunId run);

// Moves a queued run towards the front (-1) or the back (+1).
void move_run(const Workspace& workspace, RunId run, int places);

void rename_run(const Workspace& workspace, RunId run, const std::string& name);
void archive_run(const Workspace& workspace, RunId run, bool archived);

// The run's experiment file, with absolute paths, to clone it.
ExperimentFile experiment_of(const Workspace& workspace, RunId run);

}  // namespace outspan
