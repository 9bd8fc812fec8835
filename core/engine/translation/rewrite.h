#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

// Replaces the sentences of a text with paraphrases, without losing the answers in it.

namespace outspan::translation {

// What is translated at once: sentences, with those that do not `fit` cut between clauses or else between words.
// What has no letters, and a single word that does not fit, is left out.
std::vector<Span> pieces_of(std::string_view text, const std::function<bool(std::string_view)>& fits);

// What became of pieces.
struct Tally {
  std::size_t paraphrased = 0;
  std::size_t unchanged = 0;    // came back as they went
  std::size_t answer_lost = 0;  // this and the next keep the original
  std::size_t damaged = 0;

  std::size_t total() const { return paraphrased + unchanged + answer_lost + damaged; }
};

// `text` with each piece replaced by its paraphrase, where that is sound and still holds the piece's answers.
// The answers move, and cover the same bytes as before. Everything between pieces stays.
std::string rewrite(std::string_view text, std::span<const Span> pieces, std::span<const std::string> paraphrases,
                    std::span<Span* const> answers, Tally& tally);

}  // namespace outspan::translation
