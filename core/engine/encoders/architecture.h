#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/names.h"

namespace outspan {

struct Architecture;

enum class Activation { gelu, gelu_tanh, relu };

struct DropoutRates {
  double hidden = 0;            // after the embeddings and each feed-forward block
  double attention = 0;         // on the attention probabilities
  double attention_output = 0;  // BERT only
  double qa = 0;                // DistilBERT only
};

// A post-norm Transformer encoder, as a model's config.json describes it.
struct EncoderConfig {
  const Architecture* architecture = nullptr;
  std::int64_t vocabulary = 0;
  std::int64_t positions = 0;
  std::int64_t token_types = 0;  // 0 if it has no such embedding
  std::int64_t width = 0;
  std::int64_t inner_width = 0;
  std::int64_t layers = 0;
  std::int64_t heads = 0;
  double norm_epsilon = 1e-12;
  Activation activation = Activation::gelu;
  DropoutRates dropout;
  bool tied = true;  // masked LM predicts with the word embeddings
  std::string json;  // the file's text, so that saving keeps what Outspan does not read
};

// Throws InputError for a model that Outspan cannot run.
EncoderConfig read_config(const Path& file);

enum class Part { encoder, qa_head, mlm_head };

// Writes config.json for the Transformers class that has this head.
void write_config(const Path& file, const EncoderConfig& config, Part head);

// One of Outspan's weights, and the tensors of a Transformers file that it stacks: three for Q, K and V, else one.
struct Slot {
  std::string name;
  Names stored;
  std::vector<std::int64_t> shape;  // of each stored tensor
};

std::vector<Slot> slots_of(const EncoderConfig& config, Part part);

// "distilbert.", which begins the stored names of the encoder's tensors unless it was saved without a head.
std::string encoder_prefix(const EncoderConfig& config);

}  // namespace outspan
