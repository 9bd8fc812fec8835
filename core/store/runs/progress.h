#pragma once

#include "core/experiment/steps/step_folder.h"
#include "core/store/runs/index.h"
#include "core/store/runs/runs.h"

// Turns the index into progress, time left and results. For core/store only.

namespace outspan {

// The step that a log belongs to: a search keeps its trials' logs in folders of its own.
StepId step_of(const std::string& log);

// The step's own log, then those of any trials in it.
Names logs_of(const Plan& plan, const PlannedStep& step);

StepProgress step_progress(const Plan& plan, const PlannedStep& step, StepState state, const Index& index);

// Sets `share` and `seconds_left` from the run's steps.
void total_progress(Run& run);

std::vector<Result> finished_results(const Run& run, const Index& index);

}  // namespace outspan
