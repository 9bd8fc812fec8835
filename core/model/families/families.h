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
struct PostNorm {};

using Design = std::variant<PostNorm>;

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

ReadConfig read_bert, read_distilbert;
NameWeights name_bert, name_distilbert;

inline constexpr Family families[] = {
    {"bert", "BERT", "Bert", "bert.", after_attention, read_bert, name_bert},
    {"distilbert", "DistilBERT", "DistilBert", "distilbert.", before_qa_head, read_distilbert, name_distilbert},
};

}  // namespace outspan
