#pragma once

#include <QString>
#include <limits>
#include <span>
#include <vector>

#include "ui/passage/text_range.h"

// Leaving out the parts of a passage that lie far from every answer.

namespace outspan {

// How much stays around each span.
struct Folding {
  static constexpr int unlimited = std::numeric_limits<int>::max() / 4;

  int neighbours = 0;         // sentences on each side of those that hold the span
  int reach = unlimited;      // of those sentences, at most this many characters on each side
  int span_ends = unlimited;  // a long span keeps this many characters at each end
  bool run_in = false;        // the excerpts share one paragraph, which saves lines
};

// From the roomiest to the tightest. A view takes the first that fits.
std::span<const Folding> foldings();

// What stays of `text`, in no order.
std::vector<TextRange> kept_around(std::span<const TextRange> spans, const QString& text,
                                   std::span<const TextRange> sentences, const Folding& folding);

// A passage's excerpts as one text, and the way between positions in the two.
class FoldedText {
 public:
  struct Gap {
    TextRange hidden;  // in the passage
    TextRange marker;  // in text(): an ellipsis if the excerpts are run in, and otherwise a line break
  };

  FoldedText() = default;
  // A gap too short to be worth its marker stays open.
  FoldedText(const QString& passage, std::vector<TextRange> kept, bool run_in);

  const QString& text() const { return text_; }
  bool run_in() const { return run_in_; }
  const std::vector<Gap>& gaps() const { return gaps_; }
  // The parts of text() that show a range of the passage.
  std::vector<TextRange> shown(TextRange range) const;
  // A position in a marker gives the start of what it hides.
  int in_passage(int position) const;

 private:
  struct Part {
    TextRange source;
    int at = 0;  // in text_
  };

  void add_gap(TextRange hidden);

  QString text_;
  bool run_in_ = false;
  std::vector<Part> parts_;
  std::vector<Gap> gaps_;
};

}  // namespace outspan
