// ELECTRA (Clark et al., 2020): BERT, with embeddings that may be narrower than its layers. Of the published models,
// only the generators have a masked-LM head.

#include "core/model/families/bert.h"

namespace outspan {

void read_electra(ConfigFile& file, EncoderConfig& config) {
  read_bert(file, config);
  config.embedding_width = file.size("embedding_size", 128);
  config.head_activation = Activation::gelu;
}

void name_electra(const EncoderConfig& config, Layout& layout) {
  name_embeddings(config, config.positions, layout);
  if (config.embedding_width != config.width) {
    layout.encoder.add_module("widen", {"electra.embeddings_project"}, {config.width, config.embedding_width});
  }
  name_layers(config, {}, layout);
  name_heads(config, {"generator_predictions.dense", "generator_predictions.LayerNorm", "generator_lm_head", ""},
             layout);
}

}  // namespace outspan
