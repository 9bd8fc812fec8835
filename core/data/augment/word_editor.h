#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/random.h"
#include "core/data/augment/thesaurus.h"
#include "core/text/span.h"

namespace outspan {

// How many edits of each kind to make. Fewer are made where the text has too few words that allow them.
struct EditCounts {
  std::size_t replace = 0;
  std::size_t insert = 0;
  std::size_t remove = 0;
  std::size_t swap = 0;
};

class EditedText {
 public:
  explicit EditedText(std::string_view original) : original_(original) {}
  // Edits come in the order of the text.
  void replace(Span span, std::string_view text);
  std::string text() const { return edited_ + std::string(original_.substr(copied_)); }
  // Where a span that no edit touched has gone.
  Span moved(Span span) const;

 private:
  struct Shift {
    std::uint32_t from;  // in the original
    std::int64_t by;
  };
  std::string_view original_;
  std::string edited_;
  std::uint32_t copied_ = 0;
  std::vector<Shift> shifts_;
};

// Makes randomly edited copies of one text (Wei and Zou, 2019). The text and the thesaurus must outlive it.
class WordEditor {
 public:
  // Nothing inside the `locked` spans ever changes.
  WordEditor(std::string_view text, const std::vector<Span>& locked, const Thesaurus& thesaurus);

  std::size_t word_count() const { return words_.size(); }
  EditedText edit(const EditCounts& counts, Random& random) const;

 private:
  enum class Case { lower, capital, upper, other };
  struct Word {
    Span span;
    Case form = Case::other;
    std::vector<std::string_view> synonyms;  // that fit in its place
  };
  static Case case_of(std::string_view word);
  static std::string synonym_for(const Word& word, Random& random);

  std::string_view text_;
  std::vector<Word> words_;
  // Indexes of the words that allow each edit.
  std::vector<std::uint32_t> replaceable_;
  std::vector<std::uint32_t> movable_;
  std::vector<std::uint32_t> removable_;
  std::vector<std::uint32_t> after_gap_;
};

}  // namespace outspan
