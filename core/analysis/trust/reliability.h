#pragma once

#include <array>

#include "core/analysis/comparison.h"
#include "core/analysis/statistics/statistics.h"
#include "core/analysis/trust/calibration.h"

namespace outspan {

// Whether a model's probabilities say how often it is exactly right. Shares and errors run from 0 to 100.

struct ConfidentAnswer {
  double probability = 0;
  bool right = false;
  Row row = 0;
  std::uint64_t passage_key = 0;
};

using ConfidentAnswers = std::vector<ConfidentAnswer>;

// To the labelled questions among the rows, the most confident first. An answer that is missing or has no probability
// is left out: as a wrong one of probability 0, it would pass for perfect calibration.
ConfidentAnswers confident_answers(const Comparison& comparison, std::size_t model, std::span<const Row> rows);

// How many labelled questions that leaves out.
std::size_t count_left_out(const Comparison& comparison, std::size_t model, std::span<const Row> rows);

struct ConfidenceBin {
  Rows rows;  // in order
  double confidence = 0;
  Interval accuracy;
};

struct Reliability {
  std::array<ConfidenceBin, 10> bins;  // of equal width; a confidence on an edge is in the upper one
  Interval ece;                        // expected calibration error
  double confidence = 0;
  Interval accuracy;
};

Reliability reliability_of(const ConfidentAnswers& answers, const Calibration& calibration = {});

// Answering only from a probability upwards.
struct Coverage {
  std::optional<double> threshold;  // absent if nothing is answered
  std::size_t answered = 0;         // the first so many answers
  Interval share;
  Interval accuracy;  // of those
};

Coverage coverage_from(const ConfidentAnswers& answers, std::optional<double> threshold);

// The lowest threshold at which the answers given have that accuracy. Equal probabilities are never told apart.
std::optional<double> threshold_for(const ConfidentAnswers& answers, double accuracy);

struct RiskPoint {
  double coverage = 0;
  std::size_t answered = 0;
  Interval risk;  // the share of wrong answers among those
  double threshold = 0;
};

// At about `points` coverages, in order.
std::vector<RiskPoint> risk_curve(const ConfidentAnswers& answers, std::size_t points);

// Platt scaling of the log-odds, and the threshold for that accuracy. If no threshold reaches it, that is 1.
Calibration fit_calibration(const ConfidentAnswers& answers, double accuracy);

}  // namespace outspan
