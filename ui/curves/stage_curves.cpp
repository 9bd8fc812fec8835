#include "ui/curves/stage_curves.h"

#include <algorithm>
#include <map>

#include "core/store/runs/curves.h"
#include "core/store/runs/progress.h"

namespace outspan {
namespace {

void add_scores(const Workspace& workspace, const Plan& plan, const std::string& log,
                std::vector<LoggedScore>& scores) {
  for (Evaluated& score : evaluations_of(workspace, log)) {
    const auto data = std::ranges::find(plan.data, score.data, &PlannedData::id);
    if (data != plan.data.end()) scores.push_back({std::move(score), log, CurveSplit::of(*data), data->dataset});
  }
}

// A search is one step that takes its trials in turn, so of a step's trials the last to write its log is running.
void find_running(const Workspace& workspace, StageCurves& stage) {
  for (const StepId& step : stage.running_steps) {
    TrialCurves* latest = nullptr;
    auto latest_time = fs::file_time_type::min();
    for (TrialCurves& trial : stage.trials) {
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

}  // namespace

void load_trials(const Workspace& workspace, StageCurves& stage, bool with_updates) {
  std::map<std::pair<std::string, std::string>, int> replicates;
  for (const Trial& trial : stage.plan->trials) {
    if (trial.model != stage.model || trial.stage != stage.stage) continue;
    TrialCurves& curves = stage.trials.emplace_back(&trial, replicates[{trial.tuned_on, trial.label}]++);
    for (const StepId& start : trial.start) add_scores(workspace, *stage.plan, start, curves.scores);
    add_scores(workspace, *stage.plan, trial.log, curves.scores);
    if (with_updates) curves.updates = updates_of(workspace, trial.log);
    if (!trial.selector.empty()) curves.choice = read_choice(workspace.steps(), trial.selector);
  }
  find_running(workspace, stage);
}

}  // namespace outspan
