#pragma once

#include <map>
#include <string>

#include "core/store/answers/answers.h"

// What a model is called, in every view and export.

namespace outspan {

class StepSpecs;

// The first model of a name keeps it. A later, different one adds what sets it apart: "fine-tuned (lr 1e-05)".
// Runs that hold the very same model give it one name.
struct ModelNames {
  std::map<std::pair<RunId, std::string>, std::string> of_runs;  // by the name in the experiment
  std::map<std::string, std::string> of_imports;                 // by StoredModel::id

  // A name's place here gives its letter and colour. It starts with the order that the workspace has stored.
  Names order;
  // A model's first seed stands for it, and so has its letter: "tuned (seed 1)" leads to "tuned".
  std::map<std::string, std::string> first_seeds;

  // Both give `model` itself for a model that is not known.
  const std::string& name(RunId run, const std::string& model) const;
  // With its seed, if it has several.
  std::string label(RunId run, const PlannedResult& result) const;
};

ModelNames name_models(const Workspace& workspace, const Snapshot& snapshot, StepSpecs& specs);

// list_answers(), with those names.
Catalogue list_models(const Workspace& workspace, const Snapshot& snapshot);

// The window adds to the order, for models that only it has, and keeps it so that no letter ever moves.
Names stored_model_order(const Workspace& workspace);
void store_model_order(const Workspace& workspace, const Names& order);

}  // namespace outspan
