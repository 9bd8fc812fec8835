#include "core/engine/methods/inner_loop.h"

namespace outspan {

// First-order MAML: the query loss's gradient at the adapted weights stands for that at the starting ones (Finn et al.,
// 2017).
Losses fomaml_gradient(const Draw& draw, Weights& gradient) {
  const auto& [support, query] = draw.episode;
  Weights adapted = draw.weights;
  for (std::size_t step = 0; step < support.size(); ++step) {
    adapted = inner_step(draw, adapted, support[step], support_pass(draw, step)).adapted;
  }
  return draw.network.add_gradient(adapted, query, {&span_loss}, draw.pass, draw.share, gradient);
}

}  // namespace outspan
