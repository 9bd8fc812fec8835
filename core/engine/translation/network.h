#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

#include "core/base/files.h"

// The encoder-decoder Transformer, for inference. Marian and T5 are the same network with different parts.

namespace outspan::translation {

using Tokens = std::vector<std::int64_t>;

// A linear map or a norm. T5's have no bias.
struct Affine {
  at::Tensor weight;
  at::Tensor bias;
};

struct AttentionBlock {
  Affine query, key, value, out, norm;
};

struct FeedForwardBlock {
  Affine in, gate, out, norm;  // only T5 1.1 has the gate
};

struct Layer {
  AttentionBlock self;
  AttentionBlock cross;  // the decoder's
  FeedForwardBlock feed_forward;
};

struct Stack {
  std::int64_t heads = 0;
  std::vector<Layer> layers;
  Affine final_norm;         // T5's
  at::Tensor distance_bias;  // T5's, [buckets, heads]
};

struct Network {
  // Marian adds sinusoids to the embeddings and normalises after each block.
  // T5 biases attention by distance, and scales by the root mean square before each block.
  enum class Family { marian, t5 };

  Family family = Family::marian;
  at::Tensor embeddings;  // [vocabulary, width]
  Stack encoder, decoder;
  Affine output;
  at::Tensor (*activation)(const at::Tensor&) = nullptr;
  double embedding_scale = 1, attention_scale = 1, output_scale = 1, epsilon = 1e-5;
  std::int64_t max_distance = 0;
  std::int64_t start_token = 0, end_token = 0, pad_token = 0;
};

// From a Transformers folder. Throws InputError for another kind of model, or weights that do not fit its settings.
Network load_network(const Path& folder, at::Device device);

// Decodes a batch of sentences token by token, keeping the keys and values of the source and of every step.
class Decoding {
 public:
  Decoding(const Network& network, const std::vector<Tokens>& sources);

  // The logits [rows, vocabulary] after one more token in each row. A sentence's beams are neighbouring rows.
  at::Tensor step(const Tokens& tokens);
  // Goes on with only these sentences, and with these rows as their beams.
  void keep(const std::vector<std::int64_t>& sentences, const std::vector<std::int64_t>& rows);

 private:
  struct Memory {
    at::Tensor keys, values;  // [sentences or rows, heads, length, head size]
  };

  const Network& network_;
  at::Tensor padding_;  // [sentences, 1, 1, length], added to attention scores
  std::vector<Memory> source_, past_;
  std::int64_t length_ = 0;
};

}  // namespace outspan::translation
