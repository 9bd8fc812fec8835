#pragma once

#include "core/base/random.h"
#include "core/engine/batch.h"
#include "core/engine/device.h"
#include "core/engine/encoders/model.h"
#include "core/engine/encoders/quantized.h"
#include "core/engine/kernels/attention.h"

// The network as functions of the weights passed in. A product runs in the type of its matrix; see in_precision().

namespace outspan {

// How one forward pass runs. By default it has no dropout.
struct Pass {
  Kernels kernels = Kernels::fused;
  DropoutRates dropout;
  std::uint64_t seed = 0;     // a GPU's dropout follows its generator instead; see seed_dropout()
  int frozen_depth = -1;      // weights at this depth_of() and below get no gradient
  double temperature = 1;     // of the distillation loss
  at::Tensor words;           // [T, embedding width]; if defined, it takes the place of the tokens' own embeddings
  Weights* inputs = nullptr;  // if given, it gets each linear layer's last input, by the layer's name
};

// [T, width]
at::Tensor encode(const EncoderConfig& config, const Weights& weights, const Packed& batch, const Pass& pass);

// [T, 2]: each token as the answer's start and as its end.
at::Tensor span_logits(const Weights& weights, const at::Tensor& hidden, const Pass& pass);

// The mean of the start's and the end's cross-entropy, summed over the sequences.
at::Tensor span_loss_sum(const at::Tensor& logits, const Packed& batch);

// [M, width] to [M, vocabulary]: each token of the vocabulary as what stood at these places.
at::Tensor mlm_logits(const EncoderConfig& config, const Weights& weights, const at::Tensor& hidden, const Pass& pass);

// The cross-entropy summed over the masked tokens. Only they are projected onto the vocabulary.
at::Tensor mlm_loss_sum(const EncoderConfig& config, const Weights& weights, const at::Tensor& hidden,
                        const Packed& batch, const Pass& pass);

// The weights with the linear layers in `precision`. Embeddings, norms and the QA head keep their type.
Weights in_precision(const Weights& weights, at::ScalarType precision);

// The name in `weights` of what in_precision() calls `name`. They differ for a tied decoder.
const std::string& source_of(const std::string& name, const Weights& weights);

// The weights with the encoder's matrices packed for prediction, where that makes this processor faster.
Weights prepacked(const Weights& weights);

}  // namespace outspan
