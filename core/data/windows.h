#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/data/dataset.h"
#include "core/text/spacing.h"

namespace outspan {

struct WindowShape {
  int max_length = 384;  // tokens, the question and the special ones included
  int overlap = 128;     // passage tokens that neighbours share; half of them where that leaves no room to advance
  Spacing spacing = Spacing::kept;
};

// A question and part of its passage, or only that part for masked LM, set in the tokenizer's PairTemplate.
// A position counts tokens from the template's first, which is 0 and stands for "no answer here".
struct Window {
  std::uint32_t question = 0;     // index into Dataset::questions; 0 in a passage-only window
  std::uint32_t passage = 0;      // index into Dataset::passages
  std::uint32_t first_token = 0;  // index among the passage's tokens of the first one here
  std::uint16_t passage_at = 0;   // position of that token
  std::uint16_t passage_size = 0;
  std::uint16_t start = 0;  // positions of the answer's first and last token; both 0 unless all of it is here
  std::uint16_t end = 0;

  int length() const { return passage_at + passage_size + 1; }
  bool operator==(const Window&) const = default;
};

// Questions that training leaves out, or cannot learn an answer from.
struct WindowCounts {
  std::size_t unlabelled = 0;  // left out
  std::size_t unplaced = 0;    // left out: no answer of theirs is in the passage
  std::size_t unfit = 0;       // the answer lies whole in no window, so every window is labelled "no answer here"
};

// A dataset cut into overlapping windows. Each passage is tokenized and stored once; a window only points into it.
// Windows come in the order of their questions, then of the passage. The dataset need not outlive this object.
class Windows {
 public:
  enum class Use {
    training,    // questions with a placed answer (the first is the label), and unanswerable ones
    prediction,  // every question has at least one window, even over an empty passage
    passages,    // no questions: each distinct passage text that has tokens, for masked LM
  };

  // Tokenizes on all cores.
  Windows(const Dataset& dataset, const Tokenizer& tokenizer, WindowShape shape, Use use);

  std::size_t size() const { return windows_.size(); }
  const Window& operator[](std::size_t index) const { return windows_[index]; }
  std::span<const Window> all() const { return windows_; }
  const WindowCounts& counts() const { return counts_; }

  // Adds the window's length() ids to `ids`.
  void append_ids(const Window& window, std::vector<TokenId>& ids) const;
  // The position from which tokens have type 1; the window's length if none does.
  int second_type_at(const Window& window) const;
  // Where the window's passage tokens lie in the passage's text; element 0 is position `passage_at`.
  std::span<const Span> spans(const Window& window) const;
  // The positions of the first and last token of that part of the passage; nothing unless all of it is here.
  std::optional<std::pair<int, int>> positions_of(const Window& window, Span part) const;
  // All of a passage's tokens, for ordering by length or rarity.
  std::span<const TokenId> passage_ids(std::uint32_t passage) const;
  // How many of a passage's tokens overlap that part of its text.
  std::size_t count_tokens(std::uint32_t passage, Span part) const;

 private:
  const Tokens& tokens_of(std::uint32_t passage) const { return passages_[first_equal_[passage]]; }
  void add_windows(Window window, WindowShape shape);
  void label(std::size_t first_window, Span answer);

  SpecialIds special_;
  PairTemplate pair_;
  std::vector<std::uint32_t> first_equal_;
  std::vector<Tokens> passages_;                 // filled for the first of equal passages
  std::vector<std::vector<TokenId>> questions_;  // cut to 64 tokens, or half a window
  std::vector<Window> windows_;
  WindowCounts counts_;
};

}  // namespace outspan
