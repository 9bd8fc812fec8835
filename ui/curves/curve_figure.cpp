#include "ui/curves/curve_figure.h"

#include <algorithm>
#include <set>

#include "ui/common/numbers.h"
#include "ui/common/text.h"
#include "ui/curves/stage_traces.h"

// The parts that all layouts share. The layouts themselves are in layouts.cpp.

namespace outspan {
namespace {

// Reads the metric from an update or from an evaluation.
auto field_of(const MetricFacts& metric) {
  return [&metric](const auto& event) { return event.metrics.value(metric.name); };
}

}  // namespace

CurveFigure::CurveFigure(std::vector<StageCurves> stages, const CurveOptions& options)
    : stages_(std::move(stages)), options_(options) {
  choose_split();
  const auto add_metric_rows = [this] {
    for (const MetricFacts& metric : all_metrics()) add_update_row(qs(metric.label), field_of(metric), options_.smooth);
  };
  switch (options.layout) {
    case CurveLayout::overview:
      add_dataset_row("EM", &Evaluated::em);
      add_dataset_row("F1", &Evaluated::f1);
      add_metric_rows();
      break;
    case CurveLayout::models:
      add_models();
      break;
    case CurveLayout::datasets:
      add_datasets();
      break;
    case CurveLayout::rates:
      add_rates();
      break;
    case CurveLayout::best_rate:
      add_best_rates();
      break;
    case CurveLayout::losses:
      add_metric_rows();
      for (const MetricFacts& metric : all_metrics())
        add_dataset_row("Validation " + qs(metric.label), field_of(metric));
      add_update_row("Learning rate", [](const Updated& update) { return std::optional(update.lr); }, false);
      break;
  }
  std::erase_if(figure.panels, [](const FigurePanel& panel) { return panel.lines.empty(); });
  if (!figure.log_x) extend_levels();
  const bool has_folds = std::ranges::any_of(stages_, [](const StageCurves& stage) { return !stage.folds.empty(); });
  if (remark.isEmpty() && has_folds && split.held_out() && options.layout != CurveLayout::losses) {
    remark = "A cross-validated model's score pools the folds that have ended, each on the questions that it held out.";
  }
  if (std::ranges::any_of(stages_, &StageCurves::reads_again) && options.layout != CurveLayout::losses) {
    remark = (remark + " Points come from one reading of each passage, and Results from several.").trimmed();
  }
}

void CurveFigure::choose_split() {
  std::set<CurveSplit> scored;
  for (const StageCurves& stage : stages_) {
    for (const TrialCurves& trial : stage.trials) {
      for (const LoggedScore& logged : trial.scores) {
        if (logged.score.f1 || !logged.score.metrics.empty()) scored.insert(logged.split);
      }
    }
  }
  splits.assign(scored.rbegin(), scored.rend());  // ood_val before id_val, and the held-out questions last
  if (options_.split && scored.contains(*options_.split)) {
    split = *options_.split;
  } else if (!splits.empty()) {
    split = options_.layout == CurveLayout::best_rate && splits.back().held_out() ? splits.back() : splits.front();
  }
}

std::span<const StageCurves> CurveFigure::stages_with_rows() {
  constexpr std::size_t most = 6;
  if (stages_.size() > most) remark = QString("This layout shows the first %1 of the ticked models.").arg(most);
  return std::span(stages_).first(std::min(most, stages_.size()));
}

std::set<std::string> CurveFigure::all_datasets(const ScoreField& field) const {
  std::set<std::string> datasets;
  for (const StageCurves& stage : stages_) datasets.merge(datasets_of(stage, split, field));
  return datasets;
}

void CurveFigure::begin_panel(const QString& title, const QString& y_label) {
  figure.panels.push_back({row_, title, figure.log_x ? "Learning rate" : "Update", y_label});
}

FigureLine* CurveFigure::add_line(const StageCurves& stage, const QString& name, Stroke stroke,
                                  std::vector<Trace> traces) {
  if (!figure.log_x) align_evaluations(traces);
  FigureLine line = mean_line(traces);
  if (line.points.empty()) return nullptr;
  line.name = name;
  line.stroke = stroke;
  const auto has_answers = [](const Trace& trace) {
    return !trace.samples.empty() && !trace.samples.back().scores.empty() &&
           !trace.samples.back().scores.front()->score.predictions.empty();
  };
  if (std::ranges::any_of(traces, has_answers)) {
    line.source = sources_.size();
    sources_.push_back({&stage, std::move(traces)});
  }
  return &figure.panels.back().lines.emplace_back(std::move(line));
}

void CurveFigure::add_followed(const StageCurves& stage, const std::string& dataset, Folds folds,
                               const TracesOf& traces_of) {
  constexpr std::size_t most_stages_with_rivals = 3;
  const FollowedTrials followed = followed_trials(stage, dataset, folds);
  std::optional<double> start;
  if (FigureLine* front = add_line(stage, stage.name, stage.stroke, traces_of(followed.front))) {
    front->label = followed.label;
    if (front->points.front().x == 0) start = front->points.front().y;
  }
  if (followed.rivals.empty() || (!followed.running && stages_.size() > most_stages_with_rivals)) return;

  for (const auto& [setting, seeds] : followed.rivals) {
    FigureLine* rival = add_line(stage, stage.name + ", " + setting.name, stage.stroke, traces_of(seeds));
    if (!rival) continue;
    rival->role = LineRole::rival;
    rival->marks.clear();
  }
  if (start) figure.panels.back().lines.push_back(level_line(stage, {0, 0}, *start));
}

// To where the running trials will end, so that the axis stands still while they grow.
void CurveFigure::extend_levels() {
  double end = 0;
  const auto reach = [&](const TrialCurves& trial) {
    if (trial.running && !trial.updates.empty()) end = std::max(end, static_cast<double>(trial.updates.back().total));
  };
  for (const StageCurves& stage : stages_) {
    for (const TrialCurves& trial : stage.trials) reach(trial);
    for (const TrialCurves& fold : stage.folds) reach(fold);
  }
  for (const FigurePanel& panel : figure.panels) {
    for (const FigureLine& line : panel.lines) end = std::max(end, line.points.back().x);
  }
  for (FigurePanel& panel : figure.panels) {
    for (FigureLine& line : panel.lines) {
      if (line.role == LineRole::level) line.points.back().x = end;
    }
  }
}

void CurveFigure::end_row() {
  ++row_;
}

PointActions CurveFigure::actions_at(PointPlace place) const {
  const FigureLine& line = figure.panels.at(place.panel).lines.at(place.line);
  if (!line.source) return {};
  const double x = line.points.at(place.point).x;
  const auto& [stage, traces] = sources_[*line.source];
  PointActions actions;
  for (const Trace& trace : traces) {
    const Trace::Sample* sample = trace.at(x);
    if (!sample || trace.samples.back().x < x) continue;
    const Trial& trial = *trace.trial->trial;
    const bool one_trial = trial.tuned_on.empty() || sample->scores.size() == 1;
    std::string label = stage->name.toStdString();
    if (figure.log_x) label += ", lr " + number_text(x).toStdString();
    if (!figure.log_x && one_trial && !trial.label.empty()) label += ", " + TrialSetting::of(trial).name.toStdString();
    if (traces.size() > 1) label += strf(", seed {}", trial.settings.seed);
    // Not x, which may be a rate, or another seed's update.
    const auto update_of = [](const LoggedScore* logged) { return logged->score.update; };
    label += strf(", update {}", update_of(std::ranges::max(sample->scores, {}, update_of)));

    CompareRequest& request = actions.answers.emplace_back(stage->run, split.name);
    for (const LoggedScore* logged : sample->scores) {
      request.points.push_back({label, logged->log, logged->score.update, logged->score.data});
    }
    if (figure.log_x) actions.rate = {stage->run, stage->model, stage->stage, trial.tuned_on, x};
  }
  return actions;
}

}  // namespace outspan
