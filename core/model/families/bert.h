#pragma once

#include "core/model/families/config_file.h"
#include "core/model/layout.h"

// The pieces of BERT that its descendants keep.

namespace outspan {

// The sizes, activation, dropout and the norms' epsilon, under BERT's keys.
void read_bert_layers(const ConfigFile& file, EncoderConfig& config);

// Words, token types and their norm, and a table of `positions` rows unless that is 0.
void name_embeddings(const EncoderConfig& config, std::int64_t positions, Layout& layout);

struct LayerNames {
  const char* layers = "encoder.layer";
  const char* query = "attention.self.query";
  const char* key = "attention.self.key";
  const char* value = "attention.self.value";
  const char* attention_out = "attention.output.dense";
  const char* attention_norm = "attention.output.LayerNorm";
  const char* up = "intermediate.dense";
  const char* down = "output.dense";
  const char* output_norm = "output.LayerNorm";
};

void name_layers(const EncoderConfig& config, const LayerNames& names, Layout& layout);

struct HeadNames {
  const char* dense = "cls.predictions.transform.dense";
  const char* norm = "cls.predictions.transform.LayerNorm";
  const char* decoder = "cls.predictions.decoder";
  const char* shared_bias = "cls.predictions.bias";  // the decoder's bias again; empty if it has one name only
};

// The QA head, and a masked-LM head with these names.
void name_heads(const EncoderConfig& config, const HeadNames& names, Layout& layout);

}  // namespace outspan
