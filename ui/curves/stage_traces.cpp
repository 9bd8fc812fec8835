#include "ui/curves/stage_traces.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace outspan {
namespace {

void add_datasets(const TrialCurves& trial, const CurveSplit& split, const ScoreField& field,
                  std::set<std::string>& datasets) {
  for (const LoggedScore& logged : trial.scores) {
    if (logged.split == split && field(logged.score) && serves(trial, logged.dataset)) datasets.insert(logged.dataset);
  }
}

// Higher is better: being selected, then F1 on what selects, then having begun.
std::tuple<bool, double, bool> standing(const TrialCurves& trial) {
  Trace trace = pooled_trace(trial, CurveSplit{}, &Evaluated::f1);
  if (trace.samples.empty() && !trial.scores.empty()) {
    trace = pooled_trace(trial, trial.scores.front().split, &Evaluated::f1);
  }
  const Trace::Sample* peak = peak_of(trace);
  return {trial.choice && trial.choice->log == trial.trial->log, peak ? peak->value : -1, trial.has_begun()};
}

}  // namespace

std::set<std::string> datasets_of(const StageCurves& stage, const CurveSplit& split, const ScoreField& field) {
  std::set<std::string> datasets;
  for (const TrialCurves& trial : stage.trials) add_datasets(trial, split, field, datasets);
  return datasets;
}

bool serves(const TrialCurves& trial, const std::string& dataset) {
  return trial.trial->tuned_on.empty() || trial.trial->tuned_on == dataset;
}

Seeds leading_trials(const StageCurves& stage, const std::string& dataset) {
  std::map<int, Seeds> rivals;
  for (const TrialCurves& trial : stage.trials) {
    if (serves(trial, dataset)) rivals[trial.replicate].push_back(&trial);
  }
  Seeds leaders;
  for (const auto& [replicate, trials] : rivals) {
    leaders.push_back(std::ranges::max(trials, {}, [](const TrialCurves* trial) { return standing(*trial); }));
  }
  return leaders;
}

std::vector<Trace> score_traces(const Seeds& seeds, const CurveSplit& split, const std::string& dataset,
                                const ScoreField& field) {
  std::vector<Trace> traces;
  traces.reserve(seeds.size());
  for (const TrialCurves* trial : seeds) traces.push_back(score_trace(*trial, split, dataset, field));
  return traces;
}

std::vector<Trace> pooled_traces(const StageCurves& stage, const CurveSplit& split, const ScoreField& field) {
  std::map<int, std::vector<Trace>> parts;
  for (const std::string& dataset : datasets_of(stage, split, field)) {
    for (const TrialCurves* trial : leading_trials(stage, dataset)) {
      parts[trial->replicate].push_back(score_trace(*trial, split, dataset, field));
    }
  }
  std::vector<Trace> traces;
  traces.reserve(parts.size());
  for (const auto& [replicate, datasets] : parts) traces.push_back(pooled(datasets, field));
  return traces;
}

Trace pooled_trace(const TrialCurves& trial, const CurveSplit& split, const ScoreField& field) {
  std::set<std::string> datasets;
  add_datasets(trial, split, field, datasets);
  std::vector<Trace> parts;
  parts.reserve(datasets.size());
  for (const std::string& dataset : datasets) parts.push_back(score_trace(trial, split, dataset, field));
  return pooled(parts, field);
}

const Trace::Sample* peak_of(const Trace& trace) {
  const Trace::Sample* peak = nullptr;
  for (const Trace::Sample& sample : trace.samples) {
    if (sample.x > 0 && (!peak || sample.value > peak->value)) peak = &sample;
  }
  return peak;
}

}  // namespace outspan
