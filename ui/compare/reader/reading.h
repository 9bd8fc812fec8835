#pragma once

#include <QString>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/scoring/judge.h"
#include "ui/common/theme/marks.h"

namespace outspan {

struct ModelAnswer {
  std::size_t model = 0;  // in the Comparison
  ModelMark mark;
  QString name;
  QString when;    // "update 40"; empty for the model's final answer
  QString remark;  // why there is no answer, or less than usual
  Prediction prediction;
  Judged judged;
};

// One question as the reader shows it: from the comparison, from a moment in training, or as the user edited it.
struct Reading {
  Question question;
  std::string passage;
  std::vector<ModelAnswer> answers;
  std::string language;  // its dataset's

  // Gives one of the answers another prediction, and judges it.
  void set_prediction(std::size_t answer, Prediction prediction);
  // A dataset of this one question.
  Dataset dataset() const;
};

}  // namespace outspan
