#pragma once

#include <string>
#include <vector>

#include "core/report/step_specs.h"

// How a model is made, in words. Its card shows these, and its name draws on them.

namespace outspan {

// One of a plan's models, or the part of it that one seed or dataset has.
struct PlannedModel {
  const Plan* plan = nullptr;
  std::string name;                           // as in the experiment
  std::vector<const PlannedResult*> results;  // none if it is not reported
  Names trials;                               // logs of the training that leads to it, in order of stage

  void add(const PlannedResult& result);
  // Its trials, by stage. The stages of a model that it starts from count too.
  std::vector<std::vector<const Trial*>> stages() const;
};

// Those that are reported, in order, and then the others.
std::vector<PlannedModel> planned_models(const Plan& plan);

struct ModelFact {
  std::string title;     // "Starting model", "Stage 2: lr"
  std::string value;     // "3e-06 or 1e-05"
  std::string brief;     // for a name: "lr 3e-06 or 1e-05"; empty if it should not be part of one
  bool routine = false;  // such as a default, which is worth showing only where it differs
};

// What the titles of a stage's facts start with. Stages count from 0, and the first has nothing.
std::string stage_prefix(int stage);

// What is known before it runs, the most telling first.
std::vector<ModelFact> planned_facts(const PlannedModel& model, StepSpecs& specs);

}  // namespace outspan
