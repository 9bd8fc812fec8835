#pragma once

#include "core/engine/methods/method.h"

namespace outspan {

// The draw's batch, with some of its tokens masked.
inline Batch masked_batch(const Draw& draw) {
  const TrainSettings& settings = draw.settings;
  Batch batch = draw.batch;
  mask_tokens(batch, settings.mask_share, settings.masking, draw.tokenizer, Random(settings.seed, "mask", draw.index));
  return batch;
}

}  // namespace outspan
