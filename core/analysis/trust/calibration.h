#pragma once

#include <optional>

#include "core/analysis/prediction.h"
#include "core/base/files.h"

// What `outspan calibrate -o` writes, and how it turns a model's probability into a confidence.

namespace outspan {

// The default changes no probability and never abstains.
struct Calibration {
  double temperature = 1;  // divides the log-odds of an answer
  double bias = 0;         // is added to them afterwards
  double threshold = 0;    // the least probability, as the model gives it, at which to answer

  // How often an answer of this probability is exactly right, from 0 to 1. It keeps the order of answers.
  double confidence(double probability) const;
  // The threshold on that scale: abstain on a confidence below it.
  double min_confidence() const { return threshold > 0 ? confidence(threshold) : 0; }
  bool operator==(const Calibration&) const = default;
};

// A stored probability as a file spells it. A plain cast would make 0.7 into 0.699999988, which fails ">= 0.7".
double decimal_of(float probability);

// ln(p / (1 - p)), kept finite at 0 and 1.
double log_odds(double probability);

// Nothing for an answer without a probability. A prediction's confidence is that of its first candidate.
std::optional<double> confidence_of(const Candidate& candidate, const Calibration& calibration);
std::optional<double> confidence_of(const Prediction& prediction, const Calibration& calibration);

// Throws InputError, naming the file and the cause, for anything else than such a file.
Calibration read_calibration(const Path& file);
void write_calibration(const Path& file, const Calibration& calibration);

}  // namespace outspan
