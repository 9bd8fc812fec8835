#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/text/span.h"

namespace outspan {

struct Answer {
  std::string text;          // what predictions are scored against
  std::optional<Span> span;  // what training learns; absent if the text is not in the passage
  bool operator==(const Answer&) const = default;
};

struct Question {
  std::string id;  // unique in its dataset
  std::string text;
  std::uint32_t passage = 0;  // index into Dataset::passages
  std::vector<Answer> answers;
  bool unanswerable = false;
  std::string source_id;  // of the question that this is an augmented copy of
  // Who gave the answers, if they were given in Outspan: "typed", and each model whose proposal was accepted.
  std::vector<std::string> label_sources;

  bool labelled() const { return unanswerable || !answers.empty(); }
  bool operator==(const Question&) const = default;
};

struct Passage {
  std::string title;
  std::string text;
  bool operator==(const Passage&) const = default;
};

struct Dataset {
  std::string name;
  std::vector<Passage> passages;
  std::vector<Question> questions;
  std::string language;  // the code of the rules that score it; empty for SQuAD's

  const std::string& passage_of(const Question& question) const { return passages[question.passage].text; }
  bool operator==(const Dataset&) const = default;
};

}  // namespace outspan
