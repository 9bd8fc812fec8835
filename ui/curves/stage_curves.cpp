#include "ui/curves/stage_curves.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/report/step_specs.h"
#include "core/store/runs/curves.h"
#include "core/store/runs/progress.h"

namespace outspan {
namespace {

void add_scores(const Workspace& workspace, const Plan& plan, const std::string& log, TrialCurves& curves) {
  for (Evaluated& score : evaluations_of(workspace, log)) {
    const auto data = std::ranges::find(plan.data, score.data, &PlannedData::id);
    if (data == plan.data.end()) continue;
    curves.scores.push_back({std::move(score), log, CurveSplit::of(*data), data->dataset, curves.trial->fold});
  }
}

// A search is one step that takes its trials in turn, so of a step's trials the last to write its log is running.
void find_running(const Workspace& workspace, const std::set<StepId>& running_steps, std::vector<TrialCurves>& trials) {
  for (const StepId& step : running_steps) {
    TrialCurves* latest = nullptr;
    auto latest_time = fs::file_time_type::min();
    for (TrialCurves& trial : trials) {
      if (step_of(trial.trial->log) != step) continue;
      std::error_code absent;
      const auto time = fs::last_write_time(event_log(workspace.steps() / trial.trial->log), absent);
      if (absent || time <= latest_time) continue;
      latest = &trial;
      latest_time = time;
    }
    if (latest) latest->running = true;
  }
}

// A fold that has not ended would hold the pooled score back, so it counts only until another has ended.
void add_fold_scores(TrialCurves& fit, const std::vector<TrialCurves>& all_folds) {
  auto folds = all_folds | std::views::filter([&](const TrialCurves& fold) { return fold.is_fold_of(fit); });
  const auto progress = [](const TrialCurves& fold) { return !fold.has_begun() ? 0 : fold.running ? 1 : 2; };
  int furthest = 0;
  for (const TrialCurves& fold : folds) furthest = std::max(furthest, progress(fold));
  for (const TrialCurves& fold : folds) {
    if (progress(fold) == furthest) fit.scores.insert(fit.scores.end(), fold.scores.begin(), fold.scores.end());
  }
}

bool reads_again(const Workspace& workspace, const StageCurves& stage) {
  const auto result = std::ranges::find(stage.plan->results, stage.model, &PlannedResult::model);
  if (result == stage.plan->results.end()) return false;
  StepSpecs specs(workspace.steps());
  const auto* predict = specs.find<PredictSpec>(result->answers);
  return predict && predict->settings.readings > 1;
}

}  // namespace

bool TrialCurves::has_begun() const {
  return !updates.empty() || std::ranges::any_of(scores, [](const LoggedScore& one) { return one.score.update > 0; });
}

bool TrialCurves::is_fold_of(const TrialCurves& fit) const {
  return trial->fold && trial->selector == fit.trial->selector && trial->settings == fit.trial->settings;
}

void load_trials(const Workspace& workspace, StageCurves& stage, bool with_updates) {
  std::map<std::pair<std::string, std::string>, int> replicates;
  for (const Trial& trial : stage.plan->trials) {
    if (trial.model != stage.model || trial.stage != stage.stage) continue;
    std::vector<TrialCurves>& kind = trial.fold ? stage.folds : stage.trials;
    TrialCurves& curves = kind.emplace_back(&trial, replicates[{trial.tuned_on, trial.label}]++);
    for (const StepId& start : trial.start) add_scores(workspace, *stage.plan, start, curves);
    add_scores(workspace, *stage.plan, trial.log, curves);
    if (with_updates) curves.updates = updates_of(workspace, trial.log);
    if (!trial.selector.empty()) curves.choice = read_choice(workspace.steps(), trial.selector);
  }
  find_running(workspace, stage.running_steps, stage.trials);
  find_running(workspace, stage.running_steps, stage.folds);
  for (TrialCurves& fit : stage.trials) add_fold_scores(fit, stage.folds);
  stage.reads_again = reads_again(workspace, stage);
}

}  // namespace outspan
