#pragma once

#include <memory>

#include "core/text/tokenizers/added_tokens.h"

namespace outspan {

// Cuts normalised text into a vocabulary's pieces. This is what differs most from one kind of tokenizer to the next.
class Segmenter {
 public:
  virtual ~Segmenter() = default;
  // Adds the tokens of `part`, which is not empty, with their spans in the original text.
  virtual void encode(const Normalized& normalized, Span part, Tokens& tokens) const = 0;
};

struct TokenizerParts {
  std::vector<std::string> pieces;  // by id
  Normalizer normalizer;
  std::unique_ptr<const Segmenter> segmenter;
  std::vector<AddedToken> added;
  bool trims_added = false;  // an added token's span leaves out the spaces that it took
  SpecialIds special;
  PairTemplate pair;
  bool is_plain_wordpiece = false;  // see tokenizer_contents
};

}  // namespace outspan
