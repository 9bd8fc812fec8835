#pragma once

#include "core/engine/encoders/model.h"
#include "core/experiment/settings.h"

namespace outspan {

// The rate of `update`, counted from 0, in a run of `total`. Neither the first update's nor the last's is zero.
double learning_rate(const TrainSettings& settings, std::int64_t update, std::int64_t total);

// Scales the gradient down to this norm if it is longer.
void clip_gradient(const Weights& gradient, double norm);

// Fused AdamW with the course's epsilon. As in PyTorch, a weight without a gradient is left alone, step count included.
struct AdamW {
  explicit AdamW(const Weights& weights);

  // Only matrices decay, not biases and norms. Nothing changes if `skip`, a scalar on the device, is 1.
  void update(const Weights& weights, const Weights& gradient, double rate, double weight_decay,
              const std::optional<at::Tensor>& skip = {});

  Weights means;
  Weights squares;
  Weights steps;
};

// Keeps fp16's loss scale as large as the gradients allow, without waiting for the device (Micikevicius et al., 2018).
struct LossScaler {
  explicit LossScaler(at::Device place);

  // Gives 1 and halves the scale if the gradient overflowed, else 0. A long run without overflow doubles it.
  at::Tensor adapt_to(const Weights& gradient);

  at::Tensor scale;
  at::Tensor good_updates;
};

}  // namespace outspan
