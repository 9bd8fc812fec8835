#include "core/engine/methods/method.h"

namespace outspan {

// Cross-entropy of the answer's first and last token (Devlin et al., 2019).
Losses qa_gradient(const Draw& draw, Weights& gradient) {
  return draw.network.add_gradient(draw.weights, draw.batch, {&span_loss}, draw.pass, draw.share, gradient);
}

}  // namespace outspan
