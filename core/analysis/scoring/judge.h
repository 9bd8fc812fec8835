#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/error_kind.h"
#include "core/analysis/scoring/language.h"
#include "core/data/dataset.h"

namespace outspan {

// One model's best answer to one question, judged. It is plain bytes, so a million of them load at once.
struct Judged {
  std::uint64_t key = 0;  // equal for answers with the same normal form; 0 if missing
  Span place;             // in the passage; empty if the answer has none
  Span text;              // in Judgements::texts
  float f1 = 0;           // 0 to 100
  float probability = -1;
  ErrorKind kind = ErrorKind::missing;
  bool labelled = false;   // without labels, f1 means nothing: show agreement, not scores
  bool ambiguous = false;  // imported text that occurs more than once, so `place` is a guess

  bool missing() const { return kind == ErrorKind::missing; }
  bool correct() const { return kind == ErrorKind::correct; }
  bool partial() const { return !correct() && f1 > 0; }
  bool wrong() const { return labelled && !correct() && f1 == 0; }
  std::optional<Span> span() const { return place.size() > 0 ? std::optional(place) : std::nullopt; }
  // 0 to 1.
  std::optional<float> confidence() const { return probability >= 0 ? std::optional(probability) : std::nullopt; }
};

// One model on some questions, in their order.
struct Judgements {
  std::vector<Judged> answers;
  std::string texts;

  std::string_view text(std::size_t question) const { return answers[question].text.of(texts); }
  void add(Judged judged, std::string_view text);
  void append(const Judgements& more);
};

// Scores each best answer and finds its kind of error.
Judgements judge(const Dataset& dataset, const Predictions& predictions);

// The same for one question. Its `text` is empty: the text is the first candidate's.
Judged judge(const Dataset& dataset, std::size_t question, const Prediction& prediction);

// Where the first candidate that matches a gold answer stands, counting from 1.
std::optional<int> gold_rank(const Question& question, const Prediction& prediction,
                             const Language& language = languages().front());

}  // namespace outspan
