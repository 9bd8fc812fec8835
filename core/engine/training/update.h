#pragma once

#include "core/engine/network.h"
#include "core/engine/training/examples.h"

namespace outspan {

struct UpdateGradient {
  Weights gradient;
  Losses losses;  // each is a mean over the batches or episodes that had it
  std::int64_t tokens = 0;
};

// Hands the method each of the update's draws. `update` counts from 0.
UpdateGradient update_gradient(Network& network, const Model& model, Examples& examples, std::int64_t update,
                               const TrainSettings& settings, const Reporter& reporter);

}  // namespace outspan
