// RoBERTa (Liu et al., 2019) and XLM-RoBERTa (Conneau et al., 2020): BERT, with positions that count on from the
// padding token's id.

#include "core/model/families/bert.h"

namespace outspan {

void read_roberta(ConfigFile& file, EncoderConfig& config) {
  read_bert(file, config);
  const auto padding = file.get<std::int64_t>("pad_token_id", 1);
  file.require(padding >= 0 && padding < config.positions - 1, "pad_token_id");
  config.design = PostNorm{padding};
  config.positions -= padding + 1;
  config.head_activation = Activation::gelu;
}

void name_roberta(const EncoderConfig& config, Layout& layout) {
  const std::int64_t padding = *std::get<PostNorm>(config.design).padding;
  name_embeddings(config, padding + 1 + config.positions, layout);
  name_layers(config, {}, layout);
  name_heads(config, {"lm_head.dense", "lm_head.layer_norm", "lm_head.decoder", "lm_head.bias"}, layout);
}

}  // namespace outspan
