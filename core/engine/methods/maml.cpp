#include "core/engine/methods/inner_loop.h"

namespace outspan {

// The query loss after the inner steps, differentiated through them (Finn et al., 2017).
Losses maml_gradient(const Draw& draw, Weights& gradient) {
  const auto& [support, query] = draw.episode;
  const Network network = draw.network.twice_differentiable();
  Draw inner{network, draw.weights, draw.tokenizer, draw.settings, draw.index, draw.pass};
  inner.pass.kernels = network.kernels;

  std::vector<Weights> path = {draw.weights};  // before each inner step, and after the last
  for (std::size_t step = 0; step < support.size(); ++step) {
    path.push_back(inner_step(inner, path.back(), support[step], support_pass(inner, step)).adapted);
  }
  Weights meta_gradient;
  Losses losses = draw.network.add_gradient(path.back(), query, {&span_loss}, draw.pass, 1, meta_gradient);

  // The chain rule through each inner step, last first, multiplies by I - inner_lr × H.
  for (path.pop_back(); !path.empty(); path.pop_back()) {
    const std::size_t step = path.size() - 1;
    const Weights product = network.hessian_times(path[step], support[step], support_pass(inner, step), meta_gradient);
    add_scaled(meta_gradient, product, -draw.settings.inner_lr);
  }
  add_scaled(gradient, meta_gradient, draw.share);
  return losses;
}

}  // namespace outspan
