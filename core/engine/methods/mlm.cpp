#include "core/engine/methods/masking.h"

namespace outspan {

// Task-adaptive pretraining: masked LM on the passages alone (Gururangan et al., 2020).
Losses mlm_gradient(const Draw& draw, Weights& gradient) {
  return draw.network.add_gradient(draw.weights, masked_batch(draw), {&masked_lm_loss}, draw.pass, draw.share,
                                   gradient);
}

}  // namespace outspan
