#pragma once

#include <string>

#include "core/base/reporter.h"
#include "core/experiment/plan/plan.h"

// Runs a staged plan as dependent Slurm jobs. They need only the workspace's folder and the `outspan` program.

namespace outspan {

struct SlurmOptions {
  std::string partition;  // for the steps that run a model; empty for the cluster's default
  int gpus = 1;           // for each step that runs a model
  std::string time_limit = "4:00:00";
  int warning_seconds = 120;  // before the limit, a job saves a checkpoint and is requeued
  double seconds_between_questions = 5;
  double late_mark_seconds = 30;  // how long after its job has ended a step may still turn out to be done
  std::string device = "auto";    // of the steps that run a model
};

// Submits as room allows, reports progress, and cancels the jobs if a stop is asked. It is run_plan's counterpart, so
// whoever holds a run's lock can call either. Jobs that an earlier, killed call left in the queue are adopted.
void run_plan_on_slurm(const Plan& plan, const Path& steps, const SlurmOptions& options, const Reporter& reporter);

}  // namespace outspan
