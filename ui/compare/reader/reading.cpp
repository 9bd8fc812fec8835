#include "ui/compare/reader/reading.h"

namespace outspan {

void Reading::set_prediction(std::size_t answer, Prediction prediction) {
  answers[answer].judged = judge(dataset(), 0, prediction);
  answers[answer].prediction = std::move(prediction);
  answers[answer].remark.clear();
}

Dataset Reading::dataset() const {
  Dataset single{.name = "question", .passages = {{.text = passage}}, .questions = {question}, .language = language};
  single.questions[0].passage = 0;
  return single;
}

}  // namespace outspan
