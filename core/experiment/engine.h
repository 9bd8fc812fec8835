#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/reporter.h"
#include "core/data/augment/augment.h"
#include "core/data/dataset.h"
#include "core/experiment/query.h"
#include "core/experiment/settings.h"

// What steps need from core/engine, stated without LibTorch so that the window can plan and the tests can fake it.
// A `model` is a Hub name, with "@revision" if wanted, or a folder.

namespace outspan {

struct Evaluation {
  std::string key;  // unique in its job, and safe as a file name
  Dataset dataset;
  bool selects = false;  // counts towards the choice of weights
};

// Trains into `folder`, which ends as a Transformers model folder, and resumes from what it finds there.
// The trainer logs Started, Updated and Evaluated there, and keeps answers in predictions/UPDATE/KEY.json.
// It evaluates at intervals and after the last update. If any evaluation `selects`, the folder gets the weights that
// were best on those (pooled F1, or loss for masked LM alone; the earliest of equals), else the last.
struct TrainJob {
  std::string model;
  std::vector<Dataset> data;
  std::vector<Evaluation> evaluations;
  TrainSettings settings;
  PredictSettings predict;
  Path folder;
  bool evaluate_start = true;                    // a workspace shares step 0 between trials instead
  std::optional<std::int64_t> checkpoint_every;  // updates; by default every few minutes
  // Evaluates, saves a checkpoint and the model, and returns after floor(share × all updates), but at least one.
  // Called again with a larger share, it goes on as an unbroken run would.
  double pause_at_share = 1;
  std::vector<Predictions> lessons;  // for a method that has teachers: their joint answers to each of `data`
};

struct TrainOutcome {
  std::int64_t updates = 0;      // done so far
  std::int64_t kept_update = 0;  // whose weights the folder holds
};

// The loss stopped being finite. In a sweep this ends one trial only.
class Diverged : public Error {
 public:
  using Error::Error;
};

class Engine {
 public:
  virtual ~Engine() = default;

  // For people: "CPU, 2 threads, bf16".
  virtual std::string device() = 0;
  // The same while it predicts with these settings, which may choose another precision.
  virtual std::string device_for(const PredictSettings& /*settings*/) { return device(); }
  // Saves a checkpoint and throws Interrupted when a stop is asked.
  virtual TrainOutcome train(const TrainJob& job, const Reporter& reporter) = 0;
  virtual Predictions predict(const std::string& model, const Dataset& dataset, const PredictSettings& settings,
                              const Reporter& reporter) = 0;
  virtual Explanation explain(const std::string& model, const Query& query, const ExplainTarget& target,
                              const Reporter& reporter) = 0;
  // Writes a model whose weights are the mean of the models'.
  virtual void average(const std::vector<std::string>& models, const Path& folder, const Reporter& reporter) = 0;
  // Only the new examples.
  virtual Dataset augment(const Dataset& dataset, const AugmentSettings& settings, const Reporter& reporter) = 0;
};

}  // namespace outspan
