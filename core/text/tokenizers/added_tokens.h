#pragma once

#include <functional>

#include "core/text/tokenizers/normalizer.h"
#include "core/text/tokenizers/piece_trie.h"

namespace outspan {

// A token that is kept whole wherever its text appears.
struct AddedToken {
  std::string text;
  TokenId id = 0;
  bool special = false;
  bool normalized = false;   // looked for after normalisation instead of before
  bool single_word = false;  // not inside a longer word
  bool takes_left_spaces = false;
  bool takes_right_spaces = false;
};

class AddedTokenFinder {
 public:
  // Finds the tokens that are looked for in what `normalizer` writes or, without one, the others.
  AddedTokenFinder(const std::vector<AddedToken>& tokens, const Normalizer* normalizer);

  // Calls on_token for the tokens in `text`, the leftmost and longest first, and between for the text around them.
  void split(std::string_view text, const std::function<void(TokenId, Span)>& on_token,
             const std::function<void(Span)>& between) const;

 private:
  std::vector<AddedToken> tokens_;
  PieceTrie indexes_;  // into tokens_
};

}  // namespace outspan
