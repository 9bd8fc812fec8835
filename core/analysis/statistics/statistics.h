#pragma once

#include <span>

#include "core/analysis/comparison.h"

namespace outspan {

// A difference in points, with its 95% interval.
struct Interval {
  double difference = 0;
  double low = 0;
  double high = 0;

  bool conclusive() const { return low > 0 || high < 0; }
};

// Model B minus model A, on labelled questions.
struct Difference {
  Interval em;
  Interval f1;
  std::int64_t questions = 0;
  std::int64_t passages = 0;
  std::int64_t wins = 0;    // B is exactly right and A is not
  std::int64_t losses = 0;  // the reverse
};

// A paired bootstrap that resamples passages, since a passage's questions are not independent. It is seeded, and does
// not depend on the order of the questions. One passage says nothing about others: its interval is -100 to 100.
Difference paired_difference(const Comparison& comparison, std::size_t a, std::size_t b, std::span<const Row> rows);

// The same for the mean of each side's seeds. Those are resampled too, so the interval covers the luck of both passages
// and seeds. A win is a larger share of exact answers.
Difference paired_difference(const Comparison& comparison, const Models& a, const Models& b, std::span<const Row> rows);

struct Spread {
  double mean = 0;
  double sd = 0;  // of a sample; 0 for one value
};

Spread spread_of(std::span<const double> values);

// Paper 2's section 6.4. The scores are 0 where nothing is labelled.
struct EnsembleStatistics {
  Spread em;  // of the members
  Spread f1;
  Scores vote;                // of their majority vote
  Scores oracle;              // if the best member were picked for each question
  double unanimous = 0;       // percentage of the questions on which all members agree
  double clear_majority = 0;  // on which more than half do
};

EnsembleStatistics ensemble_statistics(const Comparison& comparison, const Models& members, std::span<const Row> rows);

// The members' majority vote, as majority_vote() gives it, ready for Comparison::add.
ComparedModel voted_model(const Comparison& comparison, const Models& members, const std::string& name);

}  // namespace outspan
