#pragma once

#include "core/experiment/file/experiment.h"
#include "core/experiment/plan/plan.h"

namespace outspan {

// Expands an experiment into steps. It reads the data files, but needs neither the network nor a workspace.
// Throws ExperimentError.
Plan plan_experiment(const Experiment& experiment);

}  // namespace outspan
