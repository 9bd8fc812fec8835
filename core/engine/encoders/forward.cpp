// One forward pass for each design in core/model/families/families.h. Each maps a packed batch to [T, width].

#include <ATen/ATen.h>

#include "core/engine/encoders/layers.h"
#include "core/engine/encoders/positions.h"

namespace outspan {
namespace {

// The sum of the embeddings that the model has.
at::Tensor embed_all(const Layers& layers, const Packed& batch, const at::Tensor& positions) {
  at::Tensor x = layers.embed(batch.ids, "words");
  if (layers.has("positions")) x = x + layers.embed(positions, "positions");
  if (layers.has("types")) x = x + layers.embed(batch.types.clamp_max(layers.config.token_types - 1), "types");
  return x;
}

Stream unrounded(const at::Tensor& x) {
  return {x, x};
}

Stream post_norm_layer(Layers& layers, const std::string& layer, Stream x, const Packed& batch,
                       const AttentionForm& form = {}) {
  const DropoutRates& rates = layers.rates;
  const at::Tensor context =
      attend(layers.qkv(x.input, layer), batch, layers.dropout(rates.attention), layers.kernels, form);
  const at::Tensor attended = layers.dense(context, layer + "attention_out");
  x = layers.add_and_norm(x.residual, attended, rates.attention_output, layer + "attention_norm");
  const at::Tensor inner = layers.dense(x.input, layer + "up", layers.config.activation);
  return layers.add_and_norm(x.residual, layers.dense(inner, layer + "down"), rates.hidden, layer + "output_norm");
}

at::Tensor forward(const PostNorm& design, Layers& layers, const Packed& batch) {
  const at::Tensor positions = design.padding ? positions_after(*design.padding, batch) : batch.positions;
  const at::Tensor embedded = layers.finish_embeddings(embed_all(layers, batch, positions));
  Stream x = unrounded(layers.has("widen.weight") ? layers.dense(embedded, "widen") : embedded);
  for (std::int64_t index = 0; index < layers.config.layers; ++index) {
    x = post_norm_layer(layers, strf("layer.{}.", index), x, batch);
  }
  return x.residual;
}

at::Tensor forward(const ModernBert& design, Layers& layers, const Packed& batch) {
  const EncoderConfig& config = layers.config;
  const DropoutRates& rates = layers.rates;
  const Rotation global_rotation = rotation_of(batch, config.width / config.heads, design.global_base);
  const Rotation local_rotation = rotation_of(batch, config.width / config.heads, design.local_base);

  Stream x = unrounded(layers.finish_embeddings(layers.embed(batch.ids, "words")));
  for (std::int64_t index = 0; index < config.layers; ++index) {
    const std::string layer = strf("layer.{}.", index);
    const bool local = design.local[index];
    const at::Tensor qkv = layers.qkv(x.input, layer);
    const AttentionForm form{.reach = local ? config.reach : 0, .rotation = local ? local_rotation : global_rotation};
    const at::Tensor context = attend(qkv, batch, layers.dropout(rates.attention), layers.kernels, form);
    const at::Tensor attended = layers.dense(context, layer + "attention_out");
    x = layers.add_and_norm(x.residual, attended, rates.attention_output, layer + "up_norm", Carried::sum);

    const at::Tensor halves = layers.dense(x.input, layer + "up");
    const at::Tensor gated = drop(layers.gate(halves), layers.dropout(rates.hidden));
    const std::string next_norm = index + 1 < config.layers ? strf("layer.{}.attention_norm", index + 1) : "final_norm";
    x = layers.add_and_norm(x.residual, layers.dense(gated, layer + "down"), 0, next_norm, Carried::sum);
  }
  return layers.transform(x.input, "head.");
}

// [R, 2, heads, D]: a query and a key for each row of the distance table. Zeros stand for a term that the model lacks.
at::Tensor project_distances(const Deberta& design, const Layers& layers, const std::string& layer,
                             const at::Tensor& table) {
  std::vector<at::Tensor> parts(2);
  if (design.shares_projections) parts = layers.dense(table, layer + "qkv").chunk(3, 1);
  if (layers.has(layer + "distance_query.weight")) parts[0] = layers.dense(table, layer + "distance_query");
  if (layers.has(layer + "distance_key.weight")) parts[1] = layers.dense(table, layer + "distance_key");
  if (!design.distance_queries) parts[0] = at::zeros_like(parts[1]);
  if (!design.distance_keys) parts[1] = at::zeros_like(parts[0]);
  return at::stack({parts[0], parts[1]}, 1).unflatten(2, {layers.config.heads, -1});
}

// Along each sequence, with zeros beyond its ends.
at::Tensor convolve(const Deberta& design, Layers& layers, const at::Tensor& x, const Packed& batch) {
  const at::Tensor sums =
      at::conv1d(padded(x, batch, 0).mT(), layers.weights.at("convolution.weight"),
                 layers.weights.at("convolution.bias"), 1, design.convolution_size / 2, 1, design.convolution_groups);
  const at::Tensor packed = sums.mT().flatten(0, 1).index_select(0, batch.cells);
  return activate(drop(packed, layers.dropout(layers.rates.hidden)), design.convolution_activation);
}

at::Tensor forward(const Deberta& design, Layers& layers, const Packed& batch) {
  at::Tensor embedded = embed_all(layers, batch, batch.positions);
  if (layers.has("widen.weight")) embedded = layers.dense(embedded, "widen");
  embedded = layers.finish_embeddings(embedded);

  AttentionForm form{.terms = 1 + design.distance_queries + design.distance_keys};
  at::Tensor table;
  if (design.span > 0 && form.terms > 1) {
    form.distance_rows = distance_rows(design, batch);
    table = layers.weights.at("distances");
    if (design.distance_norm) table = layers.norm(table, "distance_norm");
  }
  Stream x = unrounded(embedded);
  for (std::int64_t index = 0; index < layers.config.layers; ++index) {
    const std::string layer = strf("layer.{}.", index);
    if (table.defined()) {
      form.distances = project_distances(design, layers, layer, drop(table, layers.dropout(layers.rates.hidden)));
    }
    x = post_norm_layer(layers, layer, x, batch, form);
    if (index == 0 && design.convolution_size > 0) {
      x = unrounded(layers.norm(x.residual + convolve(design, layers, embedded, batch), "convolution_norm"));
    }
  }
  return x.residual;
}

}  // namespace

at::Tensor encode(const EncoderConfig& config, const Weights& weights, const Packed& batch, const Pass& pass) {
  Layers layers(config, weights, pass);
  return std::visit([&](const auto& design) { return forward(design, layers, batch); }, config.design);
}

}  // namespace outspan
