#include <algorithm>
#include <map>

#include "ui/common/text.h"
#include "ui/common/theme/theme.h"
#include "ui/curves/curve_figure.h"
#include "ui/curves/stage_traces.h"

namespace outspan {
namespace {

struct Metric {
  const char* name;
  ScoreField field;
};
const Metric em{"EM", &Evaluated::em};
const Metric f1{"F1", &Evaluated::f1};

// Gives each of a set's items a stroke of its own.
template <class Item>
Stroke stroke_among(const std::set<Item>& items, const Item& item) {
  const auto index = static_cast<int>(std::distance(items.begin(), items.find(item)));
  return {index % series_colors, index / series_colors};
}

// For each seed, the best score that any update of any trial reached at each rate. No dataset means all of them.
std::vector<Trace> best_by_rate(const StageCurves& stage, const CurveSplit& split,
                                const std::optional<std::string>& dataset, const ScoreField& field) {
  std::map<int, Trace> seeds;
  for (const TrialCurves& trial : stage.trials) {
    const double rate = trial.trial->settings.lr;
    if (rate <= 0 || !serves(trial, dataset.value_or(""))) continue;
    const Trace trace = dataset ? score_trace(trial, split, *dataset, field) : pooled_trace(trial, split, field);
    const Trace::Sample* peak = peak_of(trace);
    if (!peak) continue;
    seeds[trial.replicate].trial = &trial;
    seeds[trial.replicate].samples.push_back({rate, peak->value, peak->scores});
  }
  std::vector<Trace> traces;
  for (auto& [replicate, trace] : seeds) {
    std::ranges::sort(trace.samples, {}, [](const Trace::Sample& s) { return std::pair(s.x, -s.value); });
    trace.samples.erase(std::ranges::unique(trace.samples, {}, &Trace::Sample::x).begin(), trace.samples.end());
    traces.push_back(std::move(trace));
  }
  return traces;
}

}  // namespace

void CurveFigure::add_dataset_row(const QString& y_label, const ScoreField& field) {
  for (const std::string& dataset : all_datasets(field)) {
    begin_panel(qs(dataset) + " · " + split.title(), y_label);
    const auto traces_of = [&](const Seeds& seeds) { return score_traces(seeds, split, dataset, field); };
    for (const StageCurves& stage : stages_) add_followed(stage, dataset, Folds::pooled, traces_of);
  }
  end_row();
}

void CurveFigure::add_update_row(const QString& y_label, const UpdateField& value_of, bool smooth) {
  std::map<std::string, std::vector<const StageCurves*>> by_data;
  for (const StageCurves& stage : stages_) {
    for (const TrialCurves& trial : stage.trials) {
      auto& stages = by_data[trial.trial->tuned_on];
      if (stages.empty() || stages.back() != &stage) stages.push_back(&stage);
    }
  }
  const auto traces_of = [&](const Seeds& seeds) {
    std::vector<Trace> traces;
    for (const TrialCurves* trial : seeds) {
      Trace trace = update_trace(*trial, value_of);
      traces.push_back(smooth ? smoothed(std::move(trace)) : std::move(trace));
    }
    return traces;
  };
  for (const auto& [dataset, stages] : by_data) {
    begin_panel(dataset.empty() ? "Training" : "Training on " + qs(dataset), y_label + (smooth ? ", smoothed" : ""));
    for (const StageCurves* stage : stages) {
      add_followed(*stage, dataset, Folds::apart, traces_of);
    }
  }
  // The overview keeps its two losses side by side, to leave room for the scores.
  if (options_.layout == CurveLayout::losses) end_row();
}

// Paper 2's Figure 5.
void CurveFigure::add_models() {
  for (const Metric& metric : {em, f1}) {
    begin_panel(split.title() + ", pooled", metric.name);
    for (const StageCurves& stage : stages_) {
      add_line(stage, stage.name, stage.stroke, pooled_traces(stage, split, metric.field));
    }
  }
}

// Paper 2's Figure 7.
void CurveFigure::add_datasets() {
  const std::set<std::string> datasets = all_datasets(f1.field);
  for (const StageCurves& stage : stages_with_rows()) {
    for (const Metric& metric : {em, f1}) {
      begin_panel(stage.name + " · " + split.title(), metric.name);
      for (const std::string& dataset : datasets) {
        add_line(stage, qs(dataset), stroke_among(datasets, dataset),
                 score_traces(leading_trials(stage, dataset), split, dataset, metric.field));
      }
    }
    end_row();
  }
}

// Paper 2's Figure 6.
void CurveFigure::add_rates() {
  const Metric& metric = options_.exact_match ? em : f1;
  // Models that sweep come first, since they are what this layout is for.
  std::ranges::stable_partition(stages_, [](const StageCurves& stage) {
    return std::ranges::any_of(stage.trials, [&](const TrialCurves& trial) {
      return trial.trial->label != stage.trials.front().trial->label;
    });
  });
  std::set<TrialSetting> settings;
  for (const StageCurves& stage : stages_with_rows()) {
    for (const TrialCurves& trial : stage.trials) settings.insert(TrialSetting::of(*trial.trial));
  }
  for (const StageCurves& stage : stages_with_rows()) {
    for (const std::string& dataset : datasets_of(stage, split, metric.field)) {
      begin_panel(stage.name + " · " + qs(dataset), QString(metric.name) + " on " + split.title());
      for (const auto& [setting, seeds] : trials_by_setting(stage, dataset, Folds::pooled)) {
        add_line(stage, setting.name, stroke_among(settings, setting),
                 score_traces(seeds, split, dataset, metric.field));
      }
    }
    end_row();
  }
}

void CurveFigure::add_best_rates() {
  figure.log_x = true;
  const QString y_label = options_.exact_match ? "Best EM" : "Best F1";
  const std::set<std::string> datasets = all_datasets(f1.field);
  for (const std::string& dataset : datasets) {
    begin_panel(qs(dataset) + " · " + split.title(), y_label);
    for (const StageCurves& stage : stages_) {
      const bool per_dataset = !stage.trials.empty() && !stage.trials.front().trial->tuned_on.empty();
      add_best_rate_line(stage, dataset, /*recommend=*/per_dataset || datasets.size() == 1);
    }
  }
  if (datasets.size() > 1) {
    begin_panel(split.title() + ", pooled", y_label);
    for (const StageCurves& stage : stages_) add_best_rate_line(stage, std::nullopt, /*recommend=*/true);
  }
  if (!split.held_out() && !best_rates.empty()) {
    remark = "A rate chosen on " + split.title() + " flatters the scores that are reported on it.";
  }
}

void CurveFigure::add_best_rate_line(const StageCurves& stage, const std::optional<std::string>& dataset,
                                     bool recommend) {
  const ScoreField& field = options_.exact_match ? em.field : f1.field;
  FigureLine* line = add_line(stage, stage.name, stage.stroke, best_by_rate(stage, split, dataset, field));
  if (!line || line->points.size() < 2) return;
  const auto best = std::ranges::max_element(line->points, {}, &FigurePoint::y);
  line->marks.push_back({FigureMark::Kind::best, static_cast<std::size_t>(best - line->points.begin()), "Best rate"});
  const Seeds leaders = leading_trials(stage, dataset.value_or(""));
  if (recommend) best_rates.push_back({stage.run, stage.model, stage.stage, leaders.front()->trial->tuned_on, best->x});

  // The score to beat.
  const FigureLine by_update =
      mean_line(dataset ? score_traces(leaders, split, *dataset, field) : pooled_traces(stage, split, field));
  if (by_update.points.empty() || by_update.points.front().x != 0) return;
  const Extent rates{line->points.front().x, line->points.back().x};
  figure.panels.back().lines.push_back(level_line(stage, rates, by_update.points.front().y));
}

}  // namespace outspan
