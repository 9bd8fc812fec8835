#pragma once

#include <map>

#include "core/analysis/prediction.h"
#include "core/engine/network.h"

namespace outspan {

// Logits that have been computed, so that answering again with another decoder needs no second pass, and the copy of
// the weights that made them.
struct KeptLogits {
  std::string model;  // names the weights that are answering now
  std::map<std::string, at::Tensor> blocks;
  std::int64_t tokens = 0;
  std::string copied;  // names the weights and the precision of `copy`
  Weights copy;
};

// Whether the two best spans score so nearly alike that rounding may choose between them.
bool is_close_call(const Prediction& prediction);

// Answers every question. `windows` are the dataset's, cut for prediction, and `weights` are on the network's device.
// Throws Diverged if the weights give scores that are not finite, and Interrupted when a stop is asked.
Predictions answer_questions(Network& network, const Weights& weights, const Dataset& dataset, const Windows& windows,
                             const PredictSettings& settings, const Reporter& reporter, KeptLogits* kept = nullptr);

}  // namespace outspan
