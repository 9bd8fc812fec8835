#include "core/engine/methods/inner_loop.h"

namespace outspan {

// The query loss after the inner steps, differentiated through them (Finn et al., 2017).
Losses maml_gradient(const Draw& draw, Weights& gradient) {
  const Network& network = draw.network;
  const auto& [support, query] = draw.episode;
  const auto repeatable_pass = [&](std::size_t step) {
    // The Hessian's pass must repeat this one's dropout, and on a GPU only the same kernels draw the same masks.
    Pass pass = support_pass(draw, step);
    if (network.device.place.is_cuda()) pass.kernels = Kernels::plain;
    return pass;
  };

  std::vector<Weights> path = {draw.weights};  // before each inner step, and after the last
  for (std::size_t step = 0; step < support.size(); ++step) {
    path.push_back(inner_step(draw, path.back(), support[step], repeatable_pass(step)).adapted);
  }
  Weights meta_gradient;
  Losses losses = network.add_gradient(path.back(), query, {&span_loss}, draw.pass, 1, meta_gradient);

  // The chain rule through each inner step, last first, multiplies by I - inner_lr × H.
  for (path.pop_back(); !path.empty(); path.pop_back()) {
    const std::size_t step = path.size() - 1;
    const Weights product = network.hessian_times(path[step], support[step], repeatable_pass(step), meta_gradient);
    add_scaled(meta_gradient, product, -draw.settings.inner_lr);
  }
  add_scaled(gradient, meta_gradient, draw.share);
  return losses;
}

}  // namespace outspan
