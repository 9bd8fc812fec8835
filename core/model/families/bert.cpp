// BERT (Devlin et al., 2019).

#include "core/model/families/bert.h"

namespace outspan {

void read_bert_layers(const ConfigFile& file, EncoderConfig& config) {
  file.read_sizes({}, config);
  config.norm_epsilon = file.get("layer_norm_eps", config.norm_epsilon);
  config.activation = config.head_activation = file.activation("hidden_act");
  const double hidden = file.rate("hidden_dropout_prob");
  config.dropout = {hidden, file.rate("attention_probs_dropout_prob"), hidden};
}

void read_bert(ConfigFile& file, EncoderConfig& config) {
  read_bert_layers(file, config);
  config.token_types = file.size("type_vocab_size");
  file.require(file.get<std::string>("position_embedding_type", "absolute") == "absolute", "position_embedding_type");
}

void name_embeddings(const EncoderConfig& config, std::int64_t positions, Layout& layout) {
  const std::string theirs = strf("{}embeddings.", config.family->prefix);
  const auto add_table = [&](const char* name, const char* stored, std::int64_t rows) {
    if (rows > 0) layout.encoder.add(name, theirs + stored, {rows, config.embedding_width});
  };
  add_table("words", "word_embeddings.weight", config.vocabulary);
  add_table("positions", "position_embeddings.weight", positions);
  add_table("types", "token_type_embeddings.weight", config.token_types);
  layout.encoder.add_module("embedding_norm", {theirs + "LayerNorm"}, {config.embedding_width});
}

void name_layers(const EncoderConfig& config, const LayerNames& names, Layout& layout) {
  const std::int64_t width = config.width;
  Slots& slots = layout.encoder;
  for (std::int64_t layer = 0; layer < config.layers; ++layer) {
    const std::string ours = strf("layer.{}.", layer);
    const std::string theirs = strf("{}{}.{}.", config.family->prefix, names.layers, layer);
    slots.add_module(ours + "qkv", {theirs + names.query, theirs + names.key, theirs + names.value}, {width, width});
    slots.add_module(ours + "attention_out", {theirs + names.attention_out}, {width, width});
    slots.add_module(ours + "attention_norm", {theirs + names.attention_norm}, {width});
    slots.add_module(ours + "up", {theirs + names.up}, {config.inner_width, width});
    slots.add_module(ours + "down", {theirs + names.down}, {width, config.inner_width});
    slots.add_module(ours + "output_norm", {theirs + names.output_norm}, {width});
  }
}

void name_heads(const EncoderConfig& config, const HeadNames& names, Layout& layout) {
  layout.qa_head.add_module("qa", {"qa_outputs"}, {2, config.width});
  layout.mlm_head.add_module("mlm.dense", {names.dense}, {config.embedding_width, config.width});
  layout.mlm_head.add_module("mlm.norm", {names.norm}, {config.embedding_width});
  layout.add_decoder(config, names.decoder, names.shared_bias);
}

void name_bert(const EncoderConfig& config, Layout& layout) {
  name_embeddings(config, config.positions, layout);
  name_layers(config, {}, layout);
  name_heads(config, {}, layout);
}

}  // namespace outspan
