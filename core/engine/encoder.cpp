#include "core/engine/encoder.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/linear.h"

namespace outspan {
namespace {

// Binds what every layer of one pass shares.
struct Layers {
  const EncoderConfig& config;
  const Weights& weights;
  Kernels kernels;

  at::Tensor dense(const at::Tensor& x, const std::string& name) const {
    return linear(x, weights.at(name + ".weight"), weights.at(name + ".bias"), kernels);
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

}  // namespace

at::Tensor encode(const EncoderConfig& config, const Weights& weights, const Packed& batch, const Pass& pass) {
  const Layers layers{config, weights, pass.kernels};
  const DropoutRates& rates = pass.dropout;
  Random keys(pass.seed, "encoder dropout");
  if (batch.ids.is_cuda()) {
    at::Generator generator = at::globalContext().defaultGenerator(batch.ids.device());
    generator.set_current_seed(pass.seed);
  }

  // A batch touches few rows of the vocabulary, and on the CPU a dense gradient of it is costly to fill and add.
  const bool sparse = batch.ids.is_cpu() && pass.kernels == Kernels::fused;
  at::Tensor x = at::embedding(weights.at("words"), batch.ids, -1, false, sparse) +
                 at::embedding(weights.at("positions"), batch.positions);
  if (config.token_types > 0) x = x + at::embedding(weights.at("types"), batch.types.clamp_max(config.token_types - 1));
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
  if (batch.hidden_at.numel() == 0) return hidden.sum() * 0;
  const Layers layers{config, weights, pass.kernels};
  const at::Tensor x = layers.dense(hidden.index_select(0, batch.hidden_at), "mlm.dense");  // [M, width]
  const at::Tensor& bias = weights.at("mlm.decoder.bias");
  const auto own = weights.find("mlm.decoder.weight");
  const at::Tensor& decoder = own != weights.end() ? own->second : weights.at("words");
  const at::Tensor logits = linear(layers.norm(layers.activate(x), "mlm.norm"), decoder, bias, pass.kernels);
  return at::cross_entropy_loss(logits.to(hidden.scalar_type()), batch.hidden_ids, {}, at::Reduction::Sum);
}

Weights lowered(const Weights& weights, at::ScalarType precision) {
  Weights result = weights;
  for (auto& [name, weight] : result) {
    if (weight.dim() == 2 && (name.starts_with("layer.") || name.starts_with("mlm."))) weight = weight.to(precision);
  }
  // A tied decoder gets a copy of its own, since the embeddings stay as they are.
  if (weights.contains("mlm.decoder.bias")) result.try_emplace("mlm.decoder.weight", weights.at("words").to(precision));
  return result;
}

}  // namespace outspan
