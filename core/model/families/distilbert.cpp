// DistilBERT (Sanh et al., 2019): BERT without token types, under other names.

#include "core/model/families/bert.h"

namespace outspan {

void read_distilbert(ConfigFile& file, EncoderConfig& config) {
  file.read_sizes({"dim", "hidden_dim", "n_layers", "n_heads"}, config);
  config.norm_epsilon = file.get("layer_norm_eps", config.norm_epsilon);
  config.activation = config.head_activation = file.activation("activation");
  config.dropout = {file.rate("dropout"), file.rate("attention_dropout"), 0, file.rate("qa_dropout")};
}

void name_distilbert(const EncoderConfig& config, Layout& layout) {
  name_embeddings(config, config.positions, layout);
  name_layers(config,
              {"transformer.layer", "attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
               "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"},
              layout);
  name_heads(config, {"vocab_transform", "vocab_layer_norm", "vocab_projector", ""}, layout);
}

}  // namespace outspan
