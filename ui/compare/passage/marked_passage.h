#pragma once

#include <QString>
#include <vector>

#include "ui/compare/passage/text_range.h"
#include "ui/compare/reader/reading.h"
#include "ui/comparison/verdict.h"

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

// A reading in the units that Qt counts.
struct MarkedPassage {
  QString text;
  std::vector<TextRange> sentences;
  std::vector<TextRange> gold;
  std::vector<Lane> lanes;
};

TextRange utf16_range(const Offsets& offsets, Span span);

MarkedPassage marked_passage(const Reading& reading);

}  // namespace outspan
