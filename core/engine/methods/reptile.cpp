#include "core/engine/methods/inner_loop.h"

namespace outspan {

// Reptile moves toward the adapted weights. (weights - adapted) / inner_lr is the sum of the inner steps' gradients
// (Nichol et al., 2018). It has no query batch, so it logs the last support loss.
Losses reptile_gradient(const Draw& draw, Weights& gradient) {
  const std::vector<Batch>& support = draw.episode.support;
  Weights adapted = draw.weights;
  Losses losses;
  for (std::size_t step = 0; step < support.size(); ++step) {
    InnerStep taken = inner_step(draw, adapted, support[step], support_pass(draw, step));
    add_scaled(gradient, taken.gradient, draw.share);
    adapted = std::move(taken.adapted);
    losses = std::move(taken.losses);
  }
  return losses;
}

}  // namespace outspan
