#pragma once

#include <QString>

namespace outspan {

class Compared;

// What a model's chip says. A score never stands without the questions that it was taken on.
struct ChipScores {
  QString scores;  // without labels it is agreement, never a score of zero
  QString scope;   // "all 382 questions", "28 filtered of 382", "answered 128 of 382"
  QString explanation;
  bool incomplete = false;  // the model has not answered every question listed
};

ChipScores chip_scores(const Compared& compared, std::size_t model);

}  // namespace outspan
