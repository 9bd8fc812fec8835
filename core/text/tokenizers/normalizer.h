#pragma once

#include <functional>
#include <optional>

#include "core/text/tokenizers/normalize.h"
#include "core/text/tokenizers/pattern.h"

namespace outspan {

// One normaliser of the `tokenizers` package. It appends its rewriting of the first text to the second.
struct Rewrite {
  std::string name;  // in tokenizer.json
  std::function<void(const Normalized&, Normalized&)> apply;
};

// For "NFC", "NFD", "NFKC" or "NFKD".
Rewrite unicode_form(const std::string& name);
Rewrite lowercasing();
Rewrite stripping(bool left, bool right);
Rewrite replacing(const TextPattern& pattern, const std::string& replacement);
// SentencePiece's own table; see Charsmap.
Rewrite precompiled(std::string_view charsmap);

struct Normalizer {
  std::optional<Normalization> bert;
  std::vector<Rewrite> rewrites;

  // Rewrites `part` of the text into `result`, which is valid UTF-8 whatever the text was.
  void apply(std::string_view text, Span part, Normalized& result) const;
};

}  // namespace outspan
