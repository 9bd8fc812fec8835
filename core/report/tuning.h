#pragma once

#include "core/data/split.h"
#include "core/experiment/file/experiment.h"
#include "core/store/workspace.h"

namespace outspan {

// From a labelled collection to a run of `recommended`.

struct Tuning {
  DataSplit split;
  Resolution resolution;

  // What will be trained and scored on, and whether that can tell, in a few sentences.
  std::string summary() const;
};

// Holds out about three tenths of the labelled questions, by document if there are several. Throws InputError if there
// are too few to tune on.
Tuning plan_tuning(const Dataset& labelled);

// The starting model of `recommended`.
std::string recommended_model();

// Keeps this version of the two parts in the workspace, and gives the recipe for them, starting from `model`.
ExperimentFile tuning_experiment(const Workspace& workspace, const Tuning& tuning, const std::string& model);

}  // namespace outspan
