// One forward pass for each design in core/model/families/families.h. Each maps a packed batch to [T, width].

#include <ATen/ATen.h>

#include "core/engine/encoders/layers.h"

namespace outspan {
namespace {

// The sum of the embeddings that the model has.
at::Tensor embed_all(const Layers& layers, const Packed& batch, const at::Tensor& positions) {
  at::Tensor x = layers.embed(batch.ids, "words");
  if (layers.has("positions")) x = x + layers.embed(positions, "positions");
  if (layers.has("types")) x = x + layers.embed(batch.types.clamp_max(layers.config.token_types - 1), "types");
  return x;
}

at::Tensor post_norm_layer(Layers& layers, const std::string& layer, at::Tensor x, const Packed& batch) {
  const DropoutRates& rates = layers.rates;
  const at::Tensor context = attend(layers.qkv(x, layer), batch, layers.dropout(rates.attention), layers.kernels);
  const at::Tensor attended = layers.dense(context, layer + "attention_out");
  x = layers.norm(layers.add(x, attended, rates.attention_output), layer + "attention_norm");
  const at::Tensor inner = activate(layers.dense(x, layer + "up"), layers.config.activation);
  return layers.norm(layers.add(x, layers.dense(inner, layer + "down"), rates.hidden), layer + "output_norm");
}

at::Tensor forward(const PostNorm&, Layers& layers, const Packed& batch) {
  at::Tensor x = layers.finish_embeddings(embed_all(layers, batch, batch.positions));
  for (std::int64_t index = 0; index < layers.config.layers; ++index) {
    x = post_norm_layer(layers, strf("layer.{}.", index), x, batch);
  }
  return x;
}

}  // namespace

at::Tensor encode(const EncoderConfig& config, const Weights& weights, const Packed& batch, const Pass& pass) {
  Layers layers(config, weights, pass);
  return std::visit([&](const auto& design) { return forward(design, layers, batch); }, config.design);
}

}  // namespace outspan
