#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/files.h"
#include "core/model/families/families.h"

namespace outspan {

struct DropoutRates {
  double hidden = 0;                // in each feed-forward block
  double attention = 0;             // on the attention probabilities
  double attention_output = 0;      // after attention's last product
  double qa = 0;                    // before the QA head
  std::optional<double> embedding;  // after the embeddings, if that is not `hidden`
};

// A Transformer encoder, as a model's config.json describes it.
struct EncoderConfig {
  const Family* family = nullptr;
  Design design;
  std::int64_t vocabulary = 0;
  std::int64_t positions = 0;    // the longest window, in tokens
  std::int64_t token_types = 0;  // 0 if it has no such embedding
  std::int64_t embedding_width = 0;
  std::int64_t width = 0;
  std::int64_t inner_width = 0;
  std::int64_t layers = 0;
  std::int64_t heads = 0;
  std::int64_t reach = 0;  // how far to each side a token sees in a layer of local attention; 0 if there is none
  double norm_epsilon = 1e-12;
  Activation activation = Activation::gelu;
  Activation head_activation = Activation::gelu;
  DropoutRates dropout;
  bool tied = true;         // masked LM predicts with the word embeddings
  bool classifies = false;  // what is stored under the QA head's names is a classifier
  std::string json;         // the file's text, so that saving keeps what Outspan does not read
};

// Throws InputError for a model that Outspan cannot run.
EncoderConfig read_config(const Path& file);

// Throws InputError, listing the supported families, unless this config.json names one. The message calls it `origin`.
void check_family(const Path& file, const std::string& origin);

enum class Part { encoder, qa_head, mlm_head };

// Writes config.json for the Transformers class that has this head.
void write_config(const Path& file, const EncoderConfig& config, Part head);

// `rate` at each place where the family has dropout.
DropoutRates dropout_at(const EncoderConfig& config, double rate);

}  // namespace outspan
