#pragma once

#include "core/engine/model.h"
#include "core/experiment/settings.h"

namespace outspan {

// The rate of `update`, counted from 0, in a run of `total`. Neither the first update's nor the last's is zero.
double learning_rate(const TrainSettings& settings, std::int64_t update, std::int64_t total);

// Scales the gradient down to this norm if it is longer.
void clip_gradient(const Weights& gradient, double norm);

// Fused AdamW with the course's epsilon. As in PyTorch, a weight without a gradient is left alone, step count included.
struct AdamW {
  explicit AdamW(const Weights& weights);

  // Only matrices decay, not biases and norms.
  void step(const Weights& weights, const Weights& gradient, double rate, double weight_decay);

  Weights means;
  Weights squares;
  Weights steps;
};

}  // namespace outspan
