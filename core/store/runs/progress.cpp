#include "core/store/runs/progress.h"

#include <algorithm>
#include <set>

namespace outspan {
namespace {

// In trained tokens. A backward pass costs two forward passes.
double work_in(const PlannedStep& step) {
  return 1 + static_cast<double>(step.train_tokens) + static_cast<double>(step.predict_tokens) / 3;
}

double ratio(std::int64_t done, std::int64_t total) {
  return total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 0;
}

}  // namespace

StepId step_of(const std::string& log) {
  return log.substr(0, log.find('/'));
}

Names logs_of(const Plan& plan, const PlannedStep& step) {
  Names logs{step.id};
  if (step.kind != StepKind::search) return logs;
  for (const Trial& trial : plan.trials) {
    if (trial.log.starts_with(step.id)) add_once(logs, trial.log);
  }
  return logs;
}

StepProgress step_progress(const Plan& plan, const PlannedStep& step, StepState state, const Index& index) {
  const LogSummary& own = index.summary(step.id);
  StepProgress progress{.seconds = own.seconds, .device = own.device};
  const Names logs = logs_of(plan, step);
  double trained = 0;
  std::int64_t memory = 0;
  for (const std::string& log : logs) {
    const LogSummary& summary = index.summary(log);
    if (summary.latest.update == 0) continue;
    trained += ratio(summary.latest.update, summary.latest.total);
    memory = std::max(memory, summary.latest.memory);
    progress.tokens_per_s = summary.latest.tokens_per_s;
    progress.device = summary.device;
  }
  // Halving makes at most half of its trials' updates, and after cross-validation one trial makes all of its own.
  const auto is_fold = [&](const Trial& trial) { return trial.fold && trial.selector == step.id; };
  if (logs.size() > 1 && std::ranges::none_of(plan.trials, is_fold))
    trained *= 2.0 / static_cast<double>(logs.size() - 1);
  progress.share = std::min(trained, 0.99);

  if (state == StepState::running) {
    progress.status = StepStatus::running;
    progress.activity = own.progress.activity;
    progress.memory = memory;
    if (step.train_tokens == 0) {
      progress.share = std::min(ratio(own.progress.done, own.progress.total), 0.99);
      progress.seconds_left = own.progress.seconds_left;
    } else if (progress.tokens_per_s > 0) {
      progress.seconds_left = work_in(step) * (1 - progress.share) / progress.tokens_per_s;
    }
    return progress;
  }
  progress.failure = own.failure;
  if (!own.failure.empty()) progress.status = StepStatus::failed;
  if (state == StepState::done) {
    progress.status = StepStatus::done;
    progress.share = 1;
  }
  return progress;
}

void total_progress(Run& run) {
  double all = 0;
  double left = 0;
  double timed = 0;  // work whose seconds are known
  double seconds = 0;
  double speed = 0;  // of the steps that run now, together
  int running = 0;
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const StepProgress& step = run.steps[i];
    const double work = work_in(run.plan->steps[i]);
    all += work;
    left += work * (1 - step.share);
    if (step.status == StepStatus::done && work > 1) {
      timed += work;
      seconds += step.seconds;
    } else if (step.status == StepStatus::running) {
      ++running;
      if (work > 1 && step.seconds_left > 0) speed += work * (1 - step.share) / *step.seconds_left;
    }
  }
  run.share = all > 0 ? 1 - left / all : 0;
  // Finished steps are the better guide, because their time includes loading and saving.
  if (timed > all / 10 && seconds > 0) speed = timed / seconds * std::max(running, 1);
  if (run.state == RunState::running && speed > 0) run.seconds_left = left / speed;
}

std::vector<Result> finished_results(const Run& run, const Index& index) {
  const Plan& plan = *run.plan;
  std::set<std::string_view> done;
  std::set<std::string_view> failed;
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    if (run.steps[i].status == StepStatus::done) done.insert(plan.steps[i].id);
    if (run.steps[i].status == StepStatus::failed) failed.insert(plan.steps[i].id);
  }
  std::vector<Result> results;
  for (const PlannedResult& planned : plan.results) {
    const auto data = std::ranges::find(plan.data, planned.data, &PlannedData::id);
    const std::optional<Evaluated>& score = index.summary(planned.answers).score;
    if (!done.contains(planned.answers) || failed.contains(planned.data) || !score || data == plan.data.end()) continue;
    Result& result = results.emplace_back(Result{run.id, run.plan, &planned, &*data, *score});
    for (const std::string& log : planned.trials) result.training[step_of(log)] = index.summary(step_of(log)).seconds;
  }
  return results;
}

}  // namespace outspan
