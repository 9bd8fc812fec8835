#pragma once

#include "core/text/tokenizers/parts.h"

namespace outspan {

// How text is cut into words, and how the mark "▁" comes to stand for the space before each.
struct WordMarking {
  enum class Prefix { always, first, never };

  bool drops_spaces = false;  // splits at white space, and leaves it out
  bool isolates_punctuation = false;
  Prefix prefix = Prefix::always;  // which stretches get a mark if they lack one
  bool splits_at_marks = true;
};

// SentencePiece's unigram model (Kudo, 2018): a word takes the pieces whose log probabilities, `scores`, sum highest.
std::unique_ptr<Segmenter> make_unigram(const std::vector<std::string>& pieces, std::vector<double> scores,
                                        TokenId unknown, WordMarking marking);

}  // namespace outspan
