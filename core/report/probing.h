#pragma once

#include "core/experiment/file/experiment.h"
#include "core/store/runs/runs.h"
#include "core/store/workspace.h"

namespace outspan {

// The run's experiment, cut down to behavioural tests of the models that gave these answers, on the same questions.
// `rules` are as in an experiment file. It reads the data, and throws InputError if that has changed since.
ExperimentFile probing_experiment(const Workspace& workspace, const Run& run, const std::vector<StepId>& answers,
                                  const Json& rules, std::int64_t questions);

}  // namespace outspan
