#pragma once

#include "core/data/read.h"
#include "core/text/offsets.h"

namespace outspan::test {

// Each question's answers, as "text@offset", and with the span's text in brackets if that differs.
inline std::string answers_of(const Dataset& dataset) {
  std::string all;
  for (const Question& question : dataset.questions) {
    const std::string& passage = dataset.passage_of(question);
    for (const auto& [text, span] : question.answers) {
      all += strf("{}@{}", text, span ? static_cast<int>(Offsets(passage).code_point_of_byte(span->begin)) : -1);
      all += span && span->of(passage) != text ? strf("[{}] ", span->of(passage)) : " ";
    }
    all += question.unanswerable ? "none;" : ";";
  }
  return all;
}

inline std::string answers_in(std::string_view bytes, const Path& file = "f", const Columns& columns = {}) {
  return answers_of(parse_dataset(bytes, file, {columns}).dataset);
}

}  // namespace outspan::test
