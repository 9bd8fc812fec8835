#pragma once

#include <cstdint>

namespace outspan {

struct EncoderConfig;

// About how many bytes a model takes on a device. The figures are for fp32, so 16 bits leave some room to spare.
struct Footprint {
  std::int64_t weights = 0;
  std::int64_t token = 0;           // what a backward pass keeps of each token of a piece
  std::int64_t answered_token = 0;  // the most that a forward pass holds of each at a time

  // The weights, AdamW's two moments, the gradient, and one piece's working copy, gradient and activations.
  std::int64_t training(std::int64_t tokens) const { return 6 * weights + tokens * token; }
  // The weights and their working copy. One window's activations hardly count.
  std::int64_t predicting() const { return 2 * weights; }
};

Footprint footprint_of(const EncoderConfig& config);

}  // namespace outspan
