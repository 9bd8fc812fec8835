#pragma once

#include <map>

#include "core/experiment/engine.h"
#include "core/experiment/plan/plan.h"
#include "tests/support/paths.h"

namespace outspan::test {

// An engine whose "weights" are one number, the share of questions that it answers rightly. Training at a rate of 1e-5
// raises it fastest, rates of 1e-3 and more lower it, and a rate of 1 diverges.
class FakeEngine : public Engine {
 public:
  std::string device() override { return "fake"; }
  TrainOutcome train(const TrainJob& job, const Reporter& reporter) override;
  Predictions predict(const std::string& model, const Dataset& dataset, const PredictSettings& settings,
                      const Reporter& reporter) override;
  Explanation explain(const std::string& /*model*/, const Query& /*query*/, const ExplainTarget& /*target*/,
                      const Reporter& /*reporter*/) override {
    throw Error("No step explains.");
  }
  void average(const std::vector<std::string>& models, const Path& folder, const Reporter& reporter) override;
  Dataset augment(const Dataset& dataset, const AugmentSettings& settings, const Reporter& reporter) override;

  std::vector<TrainJob> jobs;
  std::vector<Names> averages;             // the models of each
  std::map<std::string, int> predictions;  // calls for each "model dataset-size"
  std::int64_t updates = 0;
  std::int64_t interrupt_at = -1;  // updates
};

// A model of an experiment file with one stage on "train", which has these further settings.
std::string tuned(const std::string& settings, const std::string& name = "m");

// Datasets a and b of 40 passages in the groups "train" and "val", and the experiment around these models.
class Study {
 public:
  Study();
  Json document(const std::string& models) const;
  Plan plan(const std::string& models) const;
  // Stages and runs.
  Plan run(const std::string& models);
  double f1(const PlannedResult& result) const;
  Path steps() const { return folder / "steps"; }

  TempDir folder;
  FakeEngine engine;
};

}  // namespace outspan::test
