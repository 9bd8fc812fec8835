#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "ui/compare/reader/reading.h"
#include "ui/comparison/verdict.h"

namespace outspan {

// What a card says, apart from how it is drawn.
struct CardRow {
  enum class Kind { title, answer, detail, candidate };

  Kind kind = Kind::detail;
  QString text;
  QString aside;             // on the right: the kind of error, a probability, the voters
  std::optional<Span> span;  // where a click leads
  double bar = 0;            // a candidate's probability or share of the votes
  bool gold = false;         // the candidate is a right answer
};

struct CardContent {
  ModelAnswer answer;
  Verdict verdict = Verdict::missing;
  std::vector<CardRow> rows;
};

CardContent card_content(const Reading& reading, std::size_t answer, bool candidates);

}  // namespace outspan
