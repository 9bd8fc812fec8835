#pragma once

#include "core/experiment/plan/stage_inputs.h"

namespace outspan {

// One trained model. Each dataset that was fine-tuned on alone has weights of its own.
struct Trained {
  Lineage shared;
  std::map<std::string, Lineage> by_dataset;

  const Lineage& answering(const std::string& dataset) const {
    const auto found = by_dataset.find(dataset);
    return found == by_dataset.end() ? shared : found->second;
  }
};

// Adds the steps of one stage, for one seed, and returns what they train `from` into.
Trained plan_stage(Graph& graph, const ModelDescription& model, int index, const Trained& from, std::uint64_t seed,
                   const Teach& teach);

}  // namespace outspan
