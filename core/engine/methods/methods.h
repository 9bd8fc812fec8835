#pragma once

#include <optional>

#include "core/engine/network.h"
#include "core/engine/training/examples.h"

// A method only produces one update's gradient; the trainer does the rest.

namespace outspan {

// The heads that a method trains.
Objective heads_of(Method method);

// A batch, masked if its losses need that.
struct Lesson {
  Batch batch;
  Objective objective;
};

// The run's batch `index`, counted from 0, for a method that is not meta-learning.
Lesson lesson(Examples& examples, std::int64_t index, const TrainSettings& settings, const Tokenizer& tokenizer);

// Adds `scale` times the episode's meta-gradient to `gradient`. Gives the query loss, or Reptile's last support loss.
at::Tensor add_meta_gradient(const Network& network, const Weights& weights, const Episode& episode,
                             const TrainSettings& settings, const Pass& pass, double scale, Weights& gradient);

struct UpdateGradient {
  Weights gradient;
  std::vector<at::Tensor> qa_losses;  // one for each batch or episode that had this loss
  std::vector<at::Tensor> mlm_losses;
  std::int64_t tokens = 0;
};

// `update` counts from 0.
UpdateGradient update_gradient(Network& network, const Weights& weights, Examples& examples, std::int64_t update,
                               const TrainSettings& settings, const Tokenizer& tokenizer, const Reporter& reporter);

}  // namespace outspan
