#pragma once

#include "core/engine/losses.h"

// The gradient of one piece of a batch.

namespace outspan {

struct PieceGradients {
  Losses losses;  // the piece's share of the batch's means
  Weights gradient;
};

// `working` comes from as_leaves(). `factors` holds the whole batch's count for each loss, and then what the gradient
// is multiplied by. It is a tensor so that a recorded graph can be given other values.
PieceGradients piece_gradients(const EncoderConfig& config, const Weights& working, const Packed& piece,
                               const Objective& objective, const Pass& pass, const at::Tensor& factors);

// The same numbers, as tensors that a gradient can be taken by.
Weights as_leaves(const Weights& weights);

// Of the weights that `loss` depends on.
Weights gradient_of(const at::Tensor& loss, const Weights& weights, bool keep_graph = false);

}  // namespace outspan
