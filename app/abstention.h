#pragma once

#include <CLI/CLI.hpp>

#include "core/analysis/trust/calibration.h"
#include "core/base/files.h"

namespace outspan {

// How predict, ask and serve hold back an answer that the model is unsure of.
class Abstention {
 public:
  // Adds --min-confidence and --calibration.
  void add_options(CLI::App& command);

  bool calibrated() const { return calibration_.has_value(); }
  // The probability itself, without a calibration.
  double confidence(double probability) const { return calibration_.value_or(Calibration()).confidence(probability); }
  bool abstains(double probability) const;
  // Whether it would on the best candidate.
  bool abstains(const Prediction& prediction) const;

 private:
  std::optional<Calibration> calibration_;
  std::optional<double> least_;
};

}  // namespace outspan
