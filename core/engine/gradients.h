#pragma once

#include "core/engine/encoders/encoder.h"

// The gradient of one piece of a batch.

namespace outspan {

// Which losses a batch is trained on. Their sum is minimised.
struct Objective {
  bool qa = true;
  bool mlm = false;
};

// A batch's mean losses, or a piece's share of them, left on the device. One that was not asked for is undefined.
struct Losses {
  at::Tensor qa;
  at::Tensor mlm;
};

struct PieceGradients {
  Losses losses;
  Weights gradient;
};

// `working` comes from as_leaves(). `factors` is [3]: the whole batch's sequences, its masked tokens, and what the
// gradient is multiplied by. It is a tensor so that a recorded graph can be given other values.
PieceGradients piece_gradients(const EncoderConfig& config, const Weights& working, const Packed& piece,
                               Objective objective, const Pass& pass, const at::Tensor& factors);

// The same numbers, as tensors that a gradient can be taken by.
Weights as_leaves(const Weights& weights);

// Of the weights that `loss` depends on.
Weights gradient_of(const at::Tensor& loss, const Weights& weights, bool keep_graph = false);

}  // namespace outspan
