#pragma once

#include <span>

#include "core/text/tokenizers/source.h"

namespace outspan {

struct SpecialNames {
  const char* pad;
  const char* unknown;
  const char* cls;
  const char* separator;
  const char* mask;
};

// One family of Transformers' tokenizer classes.
struct TokenizerKind {
  std::string algorithm;  // the type of tokenizer.json's model
  Names classes;          // values of "tokenizer_class", less their ending in "Tokenizer" or "TokenizerFast"
  Names model_types;      // that mean this kind where no class is named
  Names files;            // that hold the vocabulary where there is no tokenizer.json
  SpecialNames special;   // where the settings name no others
  int separators = 1;     // between question and passage
  int passage_type = 1;
  // Gives the pieces, the normaliser and the segmenter.
  TokenizerParts (*read)(const TokenizerSource& source);
};

std::span<const TokenizerKind> tokenizer_kinds();

TokenizerParts read_wordpiece(const TokenizerSource& source);
TokenizerParts read_byte_bpe(const TokenizerSource& source);
TokenizerParts read_xlm_roberta(const TokenizerSource& source);
TokenizerParts read_deberta(const TokenizerSource& source);

// A whole WordPiece tokenizer that needs no files.
TokenizerParts wordpiece_of(std::vector<std::string> pieces, bool lowercase);

}  // namespace outspan
