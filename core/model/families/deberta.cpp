// DeBERTa-v2 and -v3 (He et al., 2021), which share one model_type: BERT's layers, with attention to distances.

#include "core/model/families/bert.h"

namespace outspan {
namespace {

// Such a setting is a list of words, or one text with bars between them.
bool mentions(const ConfigFile& file, const char* key, const char* word) {
  return file.get(key, Json()).dump().find(word) != std::string::npos;
}

void name_distances(const EncoderConfig& config, const Deberta& design, Slots& slots) {
  const std::int64_t width = config.width;
  slots.add("distances", "deberta.encoder.rel_embeddings.weight", {2 * design.span, width});
  if (design.distance_norm) slots.add_module("distance_norm", {"deberta.encoder.LayerNorm"}, {width});
  if (design.shares_projections) return;
  for (std::int64_t layer = 0; layer < config.layers; ++layer) {
    const std::string ours = strf("layer.{}.distance_", layer);
    const std::string theirs = strf("deberta.encoder.layer.{}.attention.self.pos_", layer);
    if (design.distance_queries) slots.add_module(ours + "query", {theirs + "query_proj"}, {width, width});
    if (design.distance_keys) slots.add_module(ours + "key", {theirs + "key_proj"}, {width, width});
  }
}

}  // namespace

void read_deberta(ConfigFile& file, EncoderConfig& config) {
  config.norm_epsilon = 1e-7;
  read_bert_layers(file, config);
  config.embedding_width = file.size("embedding_size", config.width);
  const auto size_or = [&](const char* key, std::int64_t none) { return file.get(key, 0) > 0 ? file.size(key) : none; };
  config.token_types = size_or("type_vocab_size", 0);

  Deberta design;
  design.absolute_positions = file.get("position_biased_input", true);
  design.farthest = size_or("max_relative_positions", config.positions);
  design.buckets = size_or("position_buckets", 0);
  file.require(design.buckets == 0 || (design.buckets >= 4 && design.buckets / 2 < design.farthest - 1),
               "position_buckets");
  if (file.get("relative_attention", false)) design.span = design.buckets > 0 ? design.buckets : design.farthest;
  design.distance_queries = mentions(file, "pos_att_type", "p2c");
  design.distance_keys = mentions(file, "pos_att_type", "c2p");
  design.distance_norm = mentions(file, "norm_rel_ebd", "layer_norm");
  design.shares_projections = file.get("share_att_key", false);
  design.convolution_size = size_or("conv_kernel_size", 0);
  file.require(design.convolution_size == 0 || design.convolution_size % 2 == 1, "conv_kernel_size");
  design.convolution_groups = file.size("conv_groups", 1);
  file.require(config.width % design.convolution_groups == 0, "conv_groups");
  design.convolution_activation = file.activation("conv_act", "tanh");
  design.legacy_head = file.get("legacy", true);
  if (!design.legacy_head) config.tied = true;  // that head has no matrix of its own
  config.design = design;
}

void name_deberta(const EncoderConfig& config, Layout& layout) {
  const auto& design = std::get<Deberta>(config.design);
  const std::int64_t width = config.width;
  Slots& slots = layout.encoder;
  name_embeddings(config, design.absolute_positions ? config.positions : 0, layout);
  if (config.embedding_width != width) {
    // Unlike ELECTRA, it widens the embeddings before their norm.
    for (Slot& slot : slots) {
      if (slot.name.starts_with("embedding_norm.")) slot.shape = {width};
    }
    slots.add("widen.weight", "deberta.embeddings.embed_proj.weight", {width, config.embedding_width});
  }
  name_layers(
      config,
      {.query = "attention.self.query_proj", .key = "attention.self.key_proj", .value = "attention.self.value_proj"},
      layout);
  if (design.span > 0) name_distances(config, design, slots);
  if (design.convolution_size > 0) {
    slots.add_module("convolution", {"deberta.encoder.conv.conv"},
                     {width, width / design.convolution_groups, design.convolution_size});
    slots.add_module("convolution_norm", {"deberta.encoder.conv.LayerNorm"}, {width});
  }
  const HeadNames newer{"lm_predictions.lm_head.dense", "lm_predictions.lm_head.LayerNorm", "lm_predictions.lm_head",
                        ""};
  name_heads(config, design.legacy_head ? HeadNames{} : newer, layout);
}

}  // namespace outspan
