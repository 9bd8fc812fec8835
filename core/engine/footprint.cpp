#include "core/engine/footprint.h"

#include "core/model/layout.h"

namespace outspan {

Footprint footprint_of(const EncoderConfig& config) {
  constexpr std::int64_t number = sizeof(float);
  // A layer keeps Q, K and V, the context, the inputs of two products and two norms, two dropout masks, and the
  // feed-forward block's inner values before and after their activation.
  const std::int64_t layer = 10 * config.width + 2 * config.inner_width;
  // Masked LM holds three rows of the vocabulary for about one token in six.
  const std::int64_t learnt = config.layers * layer + config.vocabulary / 2;
  // A forward pass holds one layer at a time. The rest is for attention that forms all its scores, as DeBERTa's does.
  const std::int64_t answered = 4 * layer;
  return {number * count_parameters(config).total, number * learnt, number * answered};
}

}  // namespace outspan
