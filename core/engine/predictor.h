#pragma once

#include "core/analysis/prediction.h"
#include "core/engine/network.h"

namespace outspan {

// Answers every question. `windows` are the dataset's, cut for prediction, and `weights` are on the network's device.
// Throws Diverged if the weights give scores that are not finite, and Interrupted when a stop is asked.
Predictions answer_questions(Network& network, const Weights& weights, const Dataset& dataset, const Windows& windows,
                             const PredictSettings& settings, const Reporter& reporter);

}  // namespace outspan
