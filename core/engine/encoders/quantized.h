#pragma once

#include "core/engine/encoders/model.h"

// Prediction in int8 on the CPU. Some inputs of a layer are far from zero for every token: one of RoBERTa's is near 17,
// where the others vary by 0.4. They would widen each token's steps and magnify the rounding of their weights, so a
// product is given only its input's distance from a centre, and the centre's own product joins the bias.

namespace outspan {

// For each linear layer, by its name, the median of its inputs [in] on a fixed sequence of random tokens. No user's
// text takes part, so an answer does not depend on the other questions.
Weights input_centres(const EncoderConfig& config, const Weights& weights);

// The weights with the encoder's matrices in int8. A layer that has no centre is centred on zero.
Weights quantized(const Weights& weights, const Weights& centres = {});

}  // namespace outspan
