#include "core/engine/methods/masking.h"

namespace outspan {

// Paper 1's MLM-QA: the sum of both losses, from one pass over the masked input.
Losses mlm_qa_gradient(const Draw& draw, Weights& gradient) {
  const Objective both = {&span_loss, &masked_lm_loss};
  return draw.network.add_gradient(draw.weights, masked_batch(draw), both, draw.pass, draw.share, gradient);
}

}  // namespace outspan
