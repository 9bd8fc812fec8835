#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

// The table of encoder families. A row's two functions are in a file beside this one.

namespace outspan {

class ConfigFile;
struct EncoderConfig;
struct Layout;

enum class Activation { gelu, gelu_tanh, relu, silu, tanh };

// A design is a forward pass, with the numbers that only it needs. core/engine/encoders/forward.cpp runs each one.

// Learned positions, and a norm after each residual sum.
struct PostNorm {
  std::optional<std::int64_t> padding;  // RoBERTa's positions count on from this token's id, and others' from 0
};

// Rotary positions, a norm before each block, gated feed-forward layers, and local attention in most layers.
struct ModernBert {
  std::vector<bool> local;  // for each layer
  double global_base = 0;   // of the rotations' wavelengths
  double local_base = 0;
  bool norm_bias = false;
  bool attention_bias = false;
  bool feed_forward_bias = false;
  bool head_bias = false;
};

// Post-norm layers whose attention also weighs the distance between two tokens.
struct Deberta {
  bool absolute_positions = false;
  std::int64_t span = 0;            // the table of distances has this many rows to each side; 0 if there is none
  std::int64_t buckets = 0;         // 0 if far distances do not share rows
  std::int64_t farthest = 0;        // the distance that the last row begins at
  bool distance_queries = false;    // "position to content"
  bool distance_keys = false;       // "content to position"
  bool shares_projections = false;  // those are made with the tokens' own matrices
  bool distance_norm = false;
  std::int64_t convolution_size = 0;  // v2 has one beside its first layer; 0 for none
  std::int64_t convolution_groups = 1;
  Activation convolution_activation = Activation::tanh;
  bool legacy_head = true;  // the masked-LM head has BERT's names
};

using Design = std::variant<PostNorm, ModernBert, Deberta>;

// Where a family has dropout, besides the places that all share.
enum DropoutPlace : unsigned { after_attention = 1, before_qa_head = 2 };

// Fills in the design, and the sizes that families spell differently.
using ReadConfig = void(ConfigFile& file, EncoderConfig& config);
// Lists the weights, with the names that Transformers stores them under.
using NameWeights = void(const EncoderConfig& config, Layout& layout);

struct Family {
  const char* model_type;  // in config.json
  const char* title;       // for people
  const char* class_name;  // begins the names of its classes in Transformers
  const char* prefix;      // begins the stored names of the encoder's tensors, unless it was saved without a head
  unsigned dropout_places;
  ReadConfig* read;
  NameWeights* name_weights;
};

ReadConfig read_bert, read_distilbert, read_roberta, read_electra, read_modernbert, read_deberta;
NameWeights name_bert, name_distilbert, name_roberta, name_electra, name_modernbert, name_deberta;

inline constexpr Family families[] = {
    {"bert", "BERT", "Bert", "bert.", after_attention, read_bert, name_bert},
    {"distilbert", "DistilBERT", "DistilBert", "distilbert.", before_qa_head, read_distilbert, name_distilbert},
    {"roberta", "RoBERTa", "Roberta", "roberta.", after_attention, read_roberta, name_roberta},
    {"xlm-roberta", "XLM-RoBERTa", "XLMRoberta", "roberta.", after_attention, read_roberta, name_roberta},
    {"electra", "ELECTRA", "Electra", "electra.", after_attention, read_electra, name_electra},
    {"modernbert", "ModernBERT", "ModernBert", "model.", after_attention | before_qa_head, read_modernbert,
     name_modernbert},
    {"deberta-v2", "DeBERTa-v2/v3", "DebertaV2", "deberta.", after_attention, read_deberta, name_deberta},
};

}  // namespace outspan
