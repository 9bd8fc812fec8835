#pragma once

#include <optional>

#include "core/engine/network.h"
#include "core/experiment/engine.h"
#include "core/experiment/steps/events.h"

namespace outspan {

// Runs a job's evaluations, and logs them in its folder.
class Evaluator {
 public:
  Evaluator(const TrainJob& job, const Model& model, const Reporter& reporter);

  struct Verdict {
    std::optional<double> selection;  // higher is better; absent if no labelled evaluation selects
    std::string summary;              // "F1 48.1", over all the evaluations
  };
  Verdict evaluate(Network& network, const Weights& weights, std::int64_t update) const;

 private:
  Evaluated answer(Network& network, const Weights& weights, std::size_t index, std::int64_t update) const;
  Evaluated fill_masks(Network& network, const Weights& weights, std::size_t index, std::int64_t update) const;

  const TrainJob& job_;
  const Model& model_;
  const Reporter& reporter_;
  std::vector<Windows> windows_;  // one for each evaluation
};

}  // namespace outspan
