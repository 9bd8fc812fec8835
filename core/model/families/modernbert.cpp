// ModernBERT (Warner et al., 2024).

#include <cmath>

#include "core/model/families/config_file.h"
#include "core/model/layout.h"

namespace outspan {
namespace {

// Transformers 5 describes each kind of layer under "rope_parameters". Earlier versions have a key for each base.
double rotary_base(const ConfigFile& file, const char* kind, const char* older_key, double fallback) {
  const std::string place = strf("rope_parameters/{}/", kind);
  file.require(file.get<std::string>(place + "rope_type", "default") == "default", place + "rope_type");
  const double base = file.get(place + "rope_theta", file.get(older_key, fallback));
  file.require(base > 0, place + "rope_theta");
  return base;
}

std::vector<bool> local_layers(const ConfigFile& file, std::int64_t layers) {
  std::vector<bool> local;
  for (std::int64_t layer = 0; layer < layers; ++layer) {
    const bool by_turn = layer % file.size("global_attn_every_n_layers", 3) != 0;
    const auto kind = file.get<std::string>(strf("layer_types/{}", layer), "");
    file.require(kind.empty() || kind == "sliding_attention" || kind == "full_attention", "layer_types");
    local.push_back(kind.empty() ? by_turn : kind == "sliding_attention");
  }
  return local;
}

}  // namespace

void read_modernbert(ConfigFile& file, EncoderConfig& config) {
  file.read_sizes({}, config);
  file.require(config.width / config.heads % 2 == 0, "num_attention_heads");
  file.require(file.get("rope_scaling", Json()).is_null(), "rope_scaling");
  config.reach = file.size("local_attention", 128) / 2;
  file.require(config.reach > 0, "local_attention");
  config.norm_epsilon = file.get("norm_eps", 1e-5);
  config.activation = file.activation("hidden_activation");
  config.head_activation = file.activation("classifier_activation");
  const double attention = file.rate("attention_dropout", 0);
  config.dropout = {file.rate("mlp_dropout", 0), attention, attention, file.rate("classifier_dropout", 0),
                    file.rate("embedding_dropout", 0)};
  const auto saved_as = file.get<std::string>("architectures/0", "");
  config.design = ModernBert{.local = local_layers(file, config.layers),
                             .global_base = rotary_base(file, "full_attention", "global_rope_theta", 160'000),
                             .local_base = rotary_base(file, "sliding_attention", "local_rope_theta", 10'000),
                             .norm_bias = file.get("norm_bias", false),
                             .attention_bias = file.get("attention_bias", false),
                             .feed_forward_bias = file.get("mlp_bias", false),
                             .head_bias = file.get("classifier_bias", false)};
  config.classifies = saved_as.ends_with("Classification") || saved_as.ends_with("MultipleChoice");
  file.json["decoder_bias"] = true;  // a model without one gets zeros, which it may then train and save
}

void name_modernbert(const EncoderConfig& config, Layout& layout) {
  const auto& design = std::get<ModernBert>(config.design);
  const std::int64_t width = config.width;
  Slots& slots = layout.encoder;
  const auto add_norm = [&](const std::string& name, const std::string& stored) {
    slots.add_module(name, {stored}, {width}, design.norm_bias);
  };
  slots.add("words", "model.embeddings.tok_embeddings.weight", {config.vocabulary, width});
  add_norm("embedding_norm", "model.embeddings.norm");
  for (std::int64_t layer = 0; layer < config.layers; ++layer) {
    const std::string ours = strf("layer.{}.", layer);
    const std::string theirs = strf("model.layers.{}.", layer);
    if (layer > 0) add_norm(ours + "attention_norm", theirs + "attn_norm");
    slots.add_module(ours + "qkv", {theirs + "attn.Wqkv"}, {3 * width, width}, design.attention_bias);
    slots.add_module(ours + "attention_out", {theirs + "attn.Wo"}, {width, width}, design.attention_bias);
    add_norm(ours + "up_norm", theirs + "mlp_norm");
    slots.add_module(ours + "up", {theirs + "mlp.Wi"}, {2 * config.inner_width, width}, design.feed_forward_bias);
    slots.add_module(ours + "down", {theirs + "mlp.Wo"}, {width, config.inner_width}, design.feed_forward_bias);
  }
  add_norm("final_norm", "model.final_norm");

  // Both tasks begin with one transform under one name, so it counts as the encoder's. A bare encoder lacks it.
  const std::size_t first_of_head = slots.size();
  slots.add_module("head.dense", {"head.dense"}, {width, width}, design.head_bias);
  add_norm("head.norm", "head.norm");
  for (std::size_t i = first_of_head; i < slots.size(); ++i) slots[i].optional = true;

  layout.qa_head.add_module("qa", {"classifier"}, {2, width});
  layout.qa_head[0].spread = 1 / std::sqrt(width);
  layout.add_decoder(config, "decoder");
  layout.mlm_head.back().optional = true;
}

}  // namespace outspan
