#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "core/analysis/prediction.h"

namespace outspan {

// The most tokens in the excerpt of a second reading, and of a third.
constexpr std::array<std::size_t, 2> excerpt_tokens{240, 100};

// The sentences of a passage in which a model found its likeliest answers, and their neighbours, in their order.
// Reading them again sets answers from different windows side by side, with less to distract from them.
class PassageExcerpt {
 public:
  using CountTokens = std::function<std::size_t(Span)>;

  // It has at least the best sentence, however long.
  PassageExcerpt(std::string_view passage, const Prediction& first, std::size_t most_tokens,
                 const CountTokens& count_tokens);

  const std::string& text() const { return text_; }
  // Whether no sentence was left out, so that reading it would tell nothing new.
  bool whole() const { return whole_; }

  // Moves answers from text() to their places in the passage, and drops those that run across a cut.
  Prediction in_passage(Prediction prediction) const;

 private:
  struct Piece {
    Span here;
    std::uint32_t there = 0;  // where it begins in the passage
  };
  std::string text_;
  std::vector<Piece> pieces_;
  bool whole_ = true;
};

}  // namespace outspan
