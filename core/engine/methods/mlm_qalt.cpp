#include "core/engine/methods/table.h"

namespace outspan {

// Paper 1's MLM-QAlt: the losses take turns, so that question answering never sees a masked input. The paper counts
// batches from 1, and gives the odd ones to masked LM.
Losses mlm_qalt_gradient(const Draw& draw, Weights& gradient) {
  const bool odd = (draw.index + 1) % 2 == 1;
  return odd ? mlm_gradient(draw, gradient) : qa_gradient(draw, gradient);
}

}  // namespace outspan
