#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/text/tokenizer.h"
#include "core/text/tokenizers/normalize.h"

namespace outspan {

// A token that is kept whole wherever its text appears.
struct AddedToken {
  std::string text;
  TokenId id = 0;
  bool normalized = false;  // looked for after normalisation instead of before
};

// What a model folder says about its tokenizer.
struct WordPieceVocabulary {
  std::string origin = "The vocabulary";
  std::vector<std::string> pieces;  // by id
  std::vector<AddedToken> added;
  Normalization normalization;
  std::size_t longest_word = 100;  // code points
};

// Throws InputError for a folder without a sound WordPiece tokenizer.
WordPieceVocabulary read_vocabulary(const Path& folder);

}  // namespace outspan
