#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/language.h"
#include "core/data/dataset.h"

namespace outspan {

// A hash that is the same on every machine, and never 0.
std::uint64_t text_key(std::string_view text);

// Such a dataset is scored by SQuAD 2.0's rules, and any other by 1.1's.
bool has_unanswerable(const Dataset& dataset);

struct Match {
  bool exact = false;
  double f1 = 0;  // 0 to 1
};

// A labelled question's gold answers, normalised once so that many predictions can be scored.
class Gold {
 public:
  Gold(const Question& question, bool squad2, const Language& language = languages().front());
  // Against the gold answer that suits it best.
  Match match(std::string_view normalized) const;
  const Names& answers() const { return answers_; }

 private:
  Names answers_;
  const Language* language_;
  bool squad2_;
};

// Sums over labelled questions. Adding pools them.
struct Scores {
  std::int64_t questions = 0;
  std::int64_t missing = 0;  // of those, without a prediction: they score 0
  double exact_sum = 0;
  double f1_sum = 0;

  // 0 to 100; 0 without questions.
  double em() const { return questions ? 100 * exact_sum / static_cast<double>(questions) : 0; }
  double f1() const { return questions ? 100 * f1_sum / static_cast<double>(questions) : 0; }
  void add(Match match);
  Scores& operator+=(const Scores& other);
};

Scores score(const Dataset& dataset, const Predictions& predictions);

// For each question; nothing if it has no label. A missing prediction matches nothing.
std::vector<std::optional<Match>> match_each(const Dataset& dataset, const Predictions& predictions);

// As SQuAD 2.0's script gives them, under "HasAns" and "NoAns".
struct ScoresApart {
  Scores all;
  Scores answerable;
  Scores unanswerable;

  ScoresApart& operator+=(const ScoresApart& other);
};

ScoresApart score_apart(const Dataset& dataset, const Predictions& predictions);

}  // namespace outspan
