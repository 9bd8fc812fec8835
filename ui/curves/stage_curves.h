#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_folder.h"
#include "core/store/workspace.h"
#include "ui/charts/figure.h"

namespace outspan {

// Questions that are scored together: a group of the experiment, or all that was held out to select on.
struct CurveSplit {
  std::string name;  // empty for the held-out questions

  static CurveSplit of(const PlannedData& data) { return {data.carved ? "" : data.split}; }
  bool held_out() const { return name.empty(); }
  QString title() const { return held_out() ? "held-out training data" : QString::fromStdString(name); }
  auto operator<=>(const CurveSplit&) const = default;
};

struct LoggedScore {
  Evaluated score;
  std::string log;  // at update 0 this is not the trial's own
  CurveSplit split;
  std::string dataset;
  std::optional<int> fold;
};

struct TrialCurves {
  const Trial* trial = nullptr;
  int replicate = 0;  // trials that differ only in seed are numbered from 0
  std::vector<Updated> updates;
  // In order of update, from update 0. A fit on all the data holds out nothing, so it has its folds' scores, in turn.
  std::vector<LoggedScore> scores;
  std::optional<Choice> choice;
  bool running = false;

  bool has_begun() const;
  bool is_fold_of(const TrialCurves& fit) const;
};

// One stage of one model, which is what the user ticks.
struct StageCurves {
  RunId run = 0;
  std::shared_ptr<const Plan> plan;
  std::string model;
  int stage = 0;
  QString name;
  Stroke stroke;
  std::set<StepId> running_steps;   // of any run
  std::vector<TrialCurves> trials;  // one for each setting and seed
  std::vector<TrialCurves> folds;   // that cross-validate those
  bool reads_again = false;         // for its results, which its points never do
};

// Fills the trials and folds from the workspace. Updates are many, so they are read only if wanted.
void load_trials(const Workspace& workspace, StageCurves& stage, bool with_updates);

}  // namespace outspan
