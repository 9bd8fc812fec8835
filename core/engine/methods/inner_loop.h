#pragma once

#include "core/engine/methods/method.h"

// The SGD steps on a task's support batches, which every meta-learner takes.

namespace outspan {

// Each inner step has dropout masks of its own.
inline Pass support_pass(const Draw& draw, std::size_t step) {
  return {draw.pass.kernels, draw.pass.dropout, Random(draw.pass.seed, "support", step).next()};
}

struct InnerStep {
  Losses losses;
  Weights gradient;
  Weights adapted;
};

// adapted = weights - inner_lr × the gradient of the support batch's loss.
inline InnerStep inner_step(const Draw& draw, const Weights& weights, const Batch& support, const Pass& pass) {
  InnerStep step{.adapted = weights};
  step.losses = draw.network.add_gradient(weights, support, {&span_loss}, pass, 1, step.gradient);
  for (const auto& [name, part] : step.gradient)
    step.adapted[name] = weights.at(name).add(part, -draw.settings.inner_lr);
  return step;
}

}  // namespace outspan
