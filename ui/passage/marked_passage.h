#pragma once

#include <QString>
#include <vector>

#include "ui/common/theme/marks.h"
#include "ui/comparison/verdict.h"
#include "ui/passage/text_range.h"

namespace outspan {

class Offsets;

// One model's answer, as it is drawn on a passage.
struct Lane {
  ModelMark mark;
  QString name;
  TextRange range;  // empty if the answer has no place
  bool ambiguous = false;
  Verdict verdict = Verdict::missing;
  QString answer;
};

// A word's effect on an answer.
struct Shade {
  TextRange range;
  double strength = 0;  // from -1, wholly against it, to 1

  QColor color() const;
};

// A passage and its answers, in the units that Qt counts.
struct MarkedPassage {
  QString text;
  std::vector<TextRange> sentences;
  std::vector<TextRange> gold;
  std::vector<Lane> lanes;
  std::vector<Shade> shades;
};

TextRange utf16_range(const Offsets& offsets, Span span);

// Without lanes.
MarkedPassage marked_passage(const std::string& text, const std::vector<Answer>& gold);

}  // namespace outspan
