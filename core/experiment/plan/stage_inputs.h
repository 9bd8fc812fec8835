#pragma once

#include <functional>

#include "core/experiment/plan/graph.h"

namespace outspan {

// What one training of a stage learns from, and what it is evaluated on.

struct StageSource {
  const DataUse* use = nullptr;
  Questions questions;
};

// Plans the answers of a stage's teachers to these questions, and returns those steps.
using Teach = std::function<std::vector<StepId>(const Questions&)>;

// One training of a stage: all of it, or one dataset's part.
struct StageTask {
  const ModelDescription& model;
  int index;
  const Stage& stage;
  std::string dataset;
  std::vector<StageSource> sources;
  const std::vector<Variant>& variants;
  std::uint64_t seed;
  const Teach& teach;

  bool masked_lm() const { return !facts_of(variants.front().settings.method).answers_questions(); }
  bool cross_validates() const { return stage.selection == Selection::cross_validation; }
  double held_out() const { return stage.selection == Selection::carved ? stage.carve : 0; }
  std::string name() const { return dataset.empty() ? model.name : strf("{} on {}", model.name, dataset); }
};

struct StageInputs {
  std::vector<TrainingData> data;
  std::vector<Watch> watch;
  std::vector<Questions> watched;  // in the order of `watch`
  DataFacts size;
};

// With a `fold`, those of the trial that holds it out and is evaluated on it alone. Throws ExperimentError.
StageInputs inputs_of(Graph& graph, const StageTask& task, const Lineage& from, std::optional<int> fold = std::nullopt);

}  // namespace outspan
