#include "core/engine/encoders/encoder.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/int8_linear.h"
#include "core/engine/kernels/linear.h"

namespace outspan {
namespace {

// Binds what every layer of one pass shares.
struct Layers {
  const EncoderConfig& config;
  const Weights& weights;
  Kernels kernels;

  at::Tensor embed(const at::Tensor& ids, const std::string& name, bool sparse = false) const {
    // On a GPU the gradient of at::embedding sorts the ids, where this one is a single kernel of atomic sums.
    if (ids.is_cuda()) return weights.at(name).index_select(0, ids);
    return at::embedding(weights.at(name), ids, -1, false, sparse);
  }

  at::Tensor dense(const at::Tensor& x, const std::string& name) const {
    const at::Tensor& weight = weights.at(name + ".weight");
    const at::Tensor& bias = weights.at(name + ".bias");
    if (weight.scalar_type() != at::kChar) return linear(x, weight, bias, kernels);
    return int8_linear(x, {weight, weights.at(name + ".steps"), weights.at(name + ".sums")}, bias);
  }

  at::Tensor norm(const at::Tensor& x, const std::string& name) const {
    const at::Tensor& gain = weights.at(name + ".weight");
    return at::layer_norm(x.to(gain.scalar_type()), {config.width}, gain, weights.at(name + ".bias"),
                          config.norm_epsilon);
  }

  at::Tensor add_and_norm(const at::Tensor& residual, const at::Tensor& x, const Dropout& dropout,
                          const std::string& name) const {
    return norm(kernels == Kernels::fused ? add_dropped(residual, x, dropout) : residual + drop(x, dropout), name);
  }

  at::Tensor activate(const at::Tensor& x) const {
    if (config.activation == Activation::relu) return x.relu();
    return at::gelu(x, config.activation == Activation::gelu_tanh ? "tanh" : "none");
  }
};

bool is_in_product(const std::string& name) {
  return (name.starts_with("layer.") || name.starts_with("mlm.")) && name.find("norm.") == std::string::npos;
}

}  // namespace

at::Tensor encode(const EncoderConfig& config, const Weights& weights, const Packed& batch, const Pass& pass) {
  const Layers layers{config, weights, pass.kernels};
  const DropoutRates& rates = pass.dropout;
  Random keys(pass.seed, "encoder dropout");

  // A batch touches few rows of the vocabulary, and on the CPU a dense gradient of it is costly to fill and add.
  at::Tensor x = layers.embed(batch.ids, "words", /*sparse=*/pass.kernels == Kernels::fused) +
                 layers.embed(batch.positions, "positions");
  if (config.token_types > 0) x = x + layers.embed(batch.types.clamp_max(config.token_types - 1), "types");
  x = drop(layers.norm(x, "embedding_norm"), {rates.hidden, keys.next()});  // [T, width]

  for (std::int64_t index = 0; index < config.layers; ++index) {
    const std::string layer = strf("layer.{}.", index);
    const at::Tensor qkv = layers.dense(x, layer + "qkv").view({x.size(0), 3, config.heads, -1});
    const at::Tensor context = attend(qkv, batch, {rates.attention, keys.next()}, pass.kernels);
    const at::Tensor attended = layers.dense(context, layer + "attention_out");
    x = layers.add_and_norm(x, attended, {rates.attention_output, keys.next()}, layer + "attention_norm");
    const at::Tensor fed = layers.dense(layers.activate(layers.dense(x, layer + "up")), layer + "down");
    x = layers.add_and_norm(x, fed, {rates.hidden, keys.next()}, layer + "output_norm");
  }
  return x;
}

at::Tensor span_logits(const Weights& weights, const at::Tensor& hidden, const Pass& pass) {
  const Dropout dropout{pass.dropout.qa, Random(pass.seed, "head dropout").next()};
  return at::linear(drop(hidden, dropout), weights.at("qa.weight"), weights.at("qa.bias"));
}

at::Tensor span_loss_sum(const at::Tensor& logits, const Packed& batch) {
  // Minus infinity would put NaN into the second derivative.
  const at::Tensor log_shares = padded(logits, batch, -1e30).log_softmax(1);  // [B, L, 2]
  const at::Tensor labels = at::stack({batch.starts, batch.ends}, 1).unsqueeze(1);
  return log_shares.gather(1, labels).sum() * -0.5;
}

at::Tensor mlm_loss_sum(const EncoderConfig& config, const Weights& weights, const at::Tensor& hidden,
                        const Packed& batch, const Pass& pass) {
  if (batch.masked_at.numel() == 0) return hidden.sum() * 0;
  const Layers layers{config, weights, pass.kernels};
  const at::Tensor x = layers.dense(hidden.index_select(0, batch.masked_at), "mlm.dense");  // [M, width]
  const at::Tensor& bias = weights.at("mlm.decoder.bias");
  const auto own = weights.find("mlm.decoder.weight");
  const at::Tensor& decoder = own != weights.end() ? own->second : weights.at("words");
  const at::Tensor logits = linear(layers.norm(layers.activate(x), "mlm.norm"), decoder, bias, pass.kernels);
  return at::cross_entropy_loss(logits.to(hidden.scalar_type()), batch.masked_ids, {}, at::Reduction::Sum);
}

Weights in_precision(const Weights& weights, at::ScalarType precision) {
  Weights result = weights;
  for (auto& [name, weight] : result) {
    if (is_in_product(name)) weight = weight.to(precision);
  }
  // A tied decoder gets a copy of its own, since the embeddings stay as they are.
  if (weights.contains("mlm.decoder.bias")) result.try_emplace("mlm.decoder.weight", weights.at("words").to(precision));
  return result;
}

const std::string& source_of(const std::string& name, const Weights& weights) {
  const auto own = weights.find(name);
  return (own != weights.end() ? own : weights.find("words"))->first;
}

Weights quantized(const Weights& weights) {
  Weights result = weights;
  for (const auto& [name, weight] : weights) {
    if (!name.starts_with("layer.") || weight.dim() != 2) continue;
    const std::string layer = name.substr(0, name.rfind('.'));
    const Int8Matrix matrix = to_int8(weight);
    result[name] = matrix.packed;
    result[layer + ".steps"] = matrix.steps;
    result[layer + ".sums"] = matrix.sums;
  }
  return result;
}

}  // namespace outspan
