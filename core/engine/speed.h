#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/reporter.h"
#include "core/data/dataset.h"
#include "core/experiment/settings.h"

namespace outspan {

struct SpeedJob {
  std::string model;
  std::vector<Dataset> data;
  TrainSettings settings;
  std::string device = "auto";
  int updates = 5;          // timed, after warming up
  int questions = 100;      // answered, spread evenly over the data
  PredictSettings predict;  // its windows are those of `settings`
};

// Tokens are real ones: there is no padding to count.
struct Speed {
  std::string device;
  double train_tokens_per_s = 0;
  double updates_per_s = 0;
  double predict_tokens_per_s = 0;
  std::int64_t memory = 0;  // the most in use after any update
};

// Times the trainer's own updates and the predictor's own answers. It writes no file.
Speed measure_speed(const SpeedJob& job, const Reporter& reporter);

}  // namespace outspan
