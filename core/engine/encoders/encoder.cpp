#include "core/engine/encoders/encoder.h"

#include <ATen/ATen.h>

#include "core/engine/encoders/layers.h"
#include "core/engine/kernels/linear.h"
#include "core/engine/kernels/products/product.h"

namespace outspan {
namespace {

bool is_in_product(const std::string& name) {
  return (name.starts_with("layer.") || name.starts_with("mlm.")) && name.find("norm.") == std::string::npos;
}

}  // namespace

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

at::Tensor mlm_logits(const EncoderConfig& config, const Weights& weights, const at::Tensor& hidden, const Pass& pass) {
  const Layers layers(config, weights, pass);
  const at::Tensor x = layers.has("mlm.dense.weight") ? layers.transform(hidden, "mlm.") : hidden;
  const at::Tensor& decoder = weights.at(source_of("mlm.decoder.weight", weights));
  const at::Tensor& bias = weights.at("mlm.decoder.bias");
  const at::Tensor logits = x.is_cuda() ? aligned_linear(x, decoder, bias) : linear(x, decoder, bias, pass.kernels);
  return logits.to(hidden.scalar_type());
}

at::Tensor mlm_loss_sum(const EncoderConfig& config, const Weights& weights, const at::Tensor& hidden,
                        const Packed& batch, const Pass& pass) {
  if (batch.masked_at.numel() == 0) return hidden.sum() * 0;
  const at::Tensor logits = mlm_logits(config, weights, hidden.index_select(0, batch.masked_at), pass);
  return at::cross_entropy_loss(logits, batch.masked_ids, {}, at::Reduction::Sum);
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

Weights prepacked(const Weights& weights) {
  Weights result = weights;
  for (auto& [name, weight] : result) {
    if (name.starts_with("layer.") && weight.dim() == 2) weight = prepacked_matrix(weight);
  }
  return result;
}

}  // namespace outspan
