#include "core/engine/translation/network.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>

namespace outspan::translation {
namespace {

using at::Tensor;

bool is_t5(const Network& network) {
  return network.family == Network::Family::t5;
}

Tensor on_device(const std::vector<std::int64_t>& numbers, const Network& network) {
  return at::tensor(numbers, at::kLong).to(network.embeddings.device());
}

Tensor project(const Affine& map, const Tensor& x) {
  return at::linear(x, map.weight, map.bias);
}

Tensor normalise(const Network& network, const Affine& norm, const Tensor& x) {
  if (is_t5(network)) return at::rms_norm(x, x.size(-1), norm.weight, network.epsilon);
  return at::layer_norm(x, x.size(-1), norm.weight, norm.bias, network.epsilon);
}

template <class Block>
Tensor residual(const Network& network, const Affine& norm, const Tensor& x, const Block& block) {
  return is_t5(network) ? x + block(normalise(network, norm, x)) : normalise(network, norm, x + block(x));
}

// [batch, length, width] to [batch, heads, length, head size].
Tensor heads_of(const Affine& map, const Tensor& x, const Stack& stack) {
  return project(map, x).unflatten(-1, {stack.heads, -1}).transpose(1, 2);
}

Tensor attend(const Network& network, const Stack& stack, const AttentionBlock& block, const Tensor& x,
              const Tensor& keys, const Tensor& values, const Tensor& bias) {
  const Tensor scores =
      at::matmul(heads_of(block.query, x, stack), keys.transpose(2, 3)) * network.attention_scale + bias;
  return project(block.out, at::matmul(scores.softmax(-1), values).transpose(1, 2).flatten(2));
}

Tensor feed_forward(const Network& network, const FeedForwardBlock& block, const Tensor& input) {
  return residual(network, block.norm, input, [&](const Tensor& x) {
    const Tensor inner = network.activation(project(block.in, x));
    return project(block.out, block.gate.weight.defined() ? inner * project(block.gate, x) : inner);
  });
}

// `ids` [batch, length] stand at positions from `first` on.
Tensor embed(const Network& network, const Tensor& ids, std::int64_t first) {
  Tensor x = at::embedding(network.embeddings, ids) * network.embedding_scale;
  if (is_t5(network)) return x;
  // All the sines, then all the cosines.
  const std::int64_t width = x.size(-1);
  const Tensor rates = at::pow(10000.0, at::arange(0, width, 2, at::kDouble) / -width);
  const Tensor angles = at::outer(at::arange(first, first + ids.size(1), at::kDouble), rates);
  return x + at::cat({angles.sin(), angles.cos()}, 1).narrow(1, 0, width).to(x.options());
}

// T5's bias [heads, queries, keys] for the last `queries` of `keys` positions. Near distances have a bucket each, and
// far ones share buckets on a log scale. The encoder gives half of its buckets to each direction.
Tensor distance_bias(const Network& network, const Stack& stack, std::int64_t queries, std::int64_t keys) {
  if (!is_t5(network)) return at::zeros({}, network.embeddings.options());
  const std::int64_t buckets = stack.distance_bias.size(0) / (&stack == &network.encoder ? 2 : 1);
  const std::int64_t near = buckets / 2;
  const Tensor offset = at::arange(keys, at::kLong) - at::arange(keys - queries, keys, at::kLong).unsqueeze(1);
  const Tensor distance = offset.abs();
  const Tensor far = (distance.clamp_min(near) / near).log() /
                     std::log(static_cast<double>(network.max_distance) / near) * (buckets - near);
  const Tensor bucket =
      at::where(distance < near, distance, (far.to(at::kLong) + near).clamp(0, buckets - 1)) + (offset > 0) * buckets;
  return at::embedding(stack.distance_bias, bucket.to(network.embeddings.device())).permute({2, 0, 1});
}

Tensor encode(const Network& network, const Tensor& ids, const Tensor& padding) {
  const Stack& stack = network.encoder;
  const Tensor bias = padding + distance_bias(network, stack, ids.size(1), ids.size(1));
  Tensor hidden = embed(network, ids, 0);
  for (const Layer& layer : stack.layers) {
    hidden = residual(network, layer.self.norm, hidden, [&](const Tensor& x) {
      return attend(network, stack, layer.self, x, heads_of(layer.self.key, x, stack),
                    heads_of(layer.self.value, x, stack), bias);
    });
    hidden = feed_forward(network, layer.feed_forward, hidden);
  }
  return is_t5(network) ? normalise(network, stack.final_norm, hidden) : hidden;
}

}  // namespace

Decoding::Decoding(const Network& network, const std::vector<Tokens>& sources)
    : network_(network), past_(network.decoder.layers.size()) {
  const std::size_t longest = std::ranges::max_element(sources, {}, &Tokens::size)->size();
  Tokens padded;
  for (const Tokens& source : sources) {
    padded.insert(padded.end(), source.begin(), source.end());
    padded.insert(padded.end(), longest - source.size(), -1);
  }
  const Tensor ids = on_device(padded, network).view({std::ssize(sources), -1});
  padding_ =
      at::zeros(ids.sizes(), network.embeddings.options()).masked_fill(ids < 0, -INFINITY).unsqueeze(1).unsqueeze(1);
  const Tensor encoded = encode(network, ids.clamp_min(0), padding_);
  for (const Layer& layer : network.decoder.layers) {
    source_.push_back({heads_of(layer.cross.key, encoded, network.decoder).contiguous(),
                       heads_of(layer.cross.value, encoded, network.decoder).contiguous()});
  }
}

Tensor Decoding::step(const Tokens& tokens) {
  const Stack& stack = network_.decoder;
  const auto append = [](Tensor& past, const Tensor& latest) {
    past = past.defined() ? at::cat({past, latest}, 2) : latest;
  };
  Tensor hidden = embed(network_, on_device(tokens, network_).unsqueeze(1), length_++);  // [rows, 1, width]
  const Tensor bias = distance_bias(network_, stack, 1, length_);
  for (std::size_t i = 0; i < stack.layers.size(); ++i) {
    const Layer& layer = stack.layers[i];
    hidden = residual(network_, layer.self.norm, hidden, [&](const Tensor& x) {
      append(past_[i].keys, heads_of(layer.self.key, x, stack));
      append(past_[i].values, heads_of(layer.self.value, x, stack));
      return attend(network_, stack, layer.self, x, past_[i].keys, past_[i].values, bias);
    });
    // A sentence's beams query its source together, so that is held once and not once a beam.
    hidden = residual(network_, layer.cross.norm, hidden, [&](const Tensor& x) {
      const Tensor beams = x.reshape({padding_.size(0), -1, x.size(-1)});
      return attend(network_, stack, layer.cross, beams, source_[i].keys, source_[i].values, padding_).view_as(x);
    });
    hidden = feed_forward(network_, layer.feed_forward, hidden);
  }
  if (is_t5(network_)) hidden = normalise(network_, stack.final_norm, hidden);
  return project(network_.output, hidden.squeeze(1) * network_.output_scale);
}

void Decoding::keep(const std::vector<std::int64_t>& sentences, const std::vector<std::int64_t>& rows) {
  const auto select = [](std::vector<Memory>& layers, const Tensor& index) {
    for (Memory& memory : layers) memory = {memory.keys.index_select(0, index), memory.values.index_select(0, index)};
  };
  select(past_, on_device(rows, network_));
  if (std::ssize(sentences) == padding_.size(0)) return;
  const Tensor index = on_device(sentences, network_);
  select(source_, index);
  padding_ = padding_.index_select(0, index);
}

}  // namespace outspan::translation
