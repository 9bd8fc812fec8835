#include "ui/curves/trace.h"

#include <algorithm>
#include <cmath>

#include "ui/common/text.h"
#include "ui/curves/sweep.h"

namespace outspan {
namespace {

std::vector<double> all_xs(const std::vector<Trace>& traces) {
  std::vector<double> xs;
  for (const Trace& trace : traces) {
    std::vector<double> merged;
    std::ranges::set_union(xs, trace.samples | std::views::transform(&Trace::Sample::x), std::back_inserter(merged));
    xs = std::move(merged);
  }
  return xs;
}

// `last` is where a trace of folds ends. Their last weights are what was judged.
std::vector<Trace::Selected> selected_in(const TrialCurves& curves, std::optional<double> last) {
  const Trial& trial = *curves.trial;
  if (!curves.choice) return {};
  const QString subject = trial.tuned_on.empty() ? "Selected" : "Selected for " + qs(trial.tuned_on);
  if (curves.choice->log.empty()) {
    return {{0, subject + (curves.choice->folds ? ": no training did clearly better" : ": no training did better")}};
  }
  if (curves.choice->log != trial.log) return {};
  const QString settings = trial.label.empty() ? "" : TrialSetting::of(trial).name + ", ";
  return {{last.value_or(static_cast<double>(curves.choice->update)),
           subject + ": " + settings + "seed " + QString::number(trial.settings.seed)}};
}

}  // namespace

const Trace::Sample* Trace::at(double x) const {
  const auto after = std::ranges::upper_bound(samples, x, {}, &Sample::x);
  return after == samples.begin() ? nullptr : &*std::prev(after);
}

Trace score_trace(const TrialCurves& trial, const CurveSplit& split, const std::string& dataset,
                  const ScoreField& field) {
  std::vector<Trace> folds;  // or the trial alone
  for (const LoggedScore& logged : trial.scores) {
    const std::optional<double> value = field(logged.score);
    if (logged.split != split || logged.dataset != dataset || !value || !std::isfinite(*value)) continue;
    const auto x = static_cast<double>(logged.score.update);
    if (folds.empty() || folds.back().samples.back().scores.front()->fold != logged.fold) folds.emplace_back(&trial);
    std::vector<Trace::Sample>& samples = folds.back().samples;
    if (samples.empty() || samples.back().x < x) samples.push_back({x, *value, {&logged}});
  }
  if (folds.empty()) return {.trial = &trial};
  const bool of_folds = folds.front().samples.front().scores.front()->fold.has_value();
  align_evaluations(folds, /*close=*/0);  // or a point would pool trained folds with untrained ones
  Trace trace = folds.size() == 1 ? std::move(folds.front()) : pooled(folds, field);
  trace.selected = selected_in(trial, of_folds ? std::optional(trace.samples.back().x) : std::nullopt);
  return trace;
}

Trace update_trace(const TrialCurves& trial, const UpdateField& value_of) {
  Trace trace{.trial = &trial};
  trace.samples.reserve(trial.updates.size());
  for (const Updated& update : trial.updates) {
    const std::optional<double> value = value_of(update);
    if (value && std::isfinite(*value)) trace.samples.push_back({static_cast<double>(update.update), *value});
  }
  return trace;
}

Trace smoothed(Trace trace) {
  const double keep = 1 - 1 / std::max(3.0, static_cast<double>(trace.samples.size()) / 50);
  double sum = 0;
  double weight = 0;
  for (Trace::Sample& sample : trace.samples) {
    sum = keep * sum + sample.value;
    weight = keep * weight + 1;
    sample.value = sum / weight;
  }
  return trace;
}

Trace pooled(const std::vector<Trace>& parts, const ScoreField& field) {
  Trace whole;
  for (const Trace& part : parts) {
    // Datasets that one trial scores share its selection.
    if (part.trial != whole.trial)
      whole.selected.insert(whole.selected.end(), part.selected.begin(), part.selected.end());
    if (!whole.trial) whole.trial = part.trial;
  }
  for (const double x : all_xs(parts)) {
    if (!std::ranges::all_of(parts, [x](const Trace& part) { return part.at(x) != nullptr; })) continue;
    Trace::Sample& sample = whole.samples.emplace_back(x);
    for (const Trace& part : parts) {
      sample.scores.insert(sample.scores.end(), part.at(x)->scores.begin(), part.at(x)->scores.end());
    }
    std::vector<Evaluated> evaluations;
    evaluations.reserve(sample.scores.size());
    for (const LoggedScore* logged : sample.scores) evaluations.push_back(logged->score);
    sample.value = field(pooled(evaluations)).value_or(0);
  }
  return whole;
}

FigureLine level_line(const StageCurves& stage, Extent x, double score) {
  return {.name = stage.name + ", starting model",
          .stroke = stage.stroke,
          .points = {{x.low, score}, {x.high, score}},
          .role = LineRole::level};
}

void align_evaluations(std::vector<Trace>& traces, double close) {
  if (traces.size() < 2) return;
  for (std::size_t rank = 0;; ++rank) {
    auto reaching = traces | std::views::filter([rank](const Trace& trace) { return rank < trace.samples.size(); });
    if (reaching.empty()) return;
    double latest = 0;
    for (const Trace& trace : reaching) latest = std::max(latest, trace.samples[rank].x);
    for (Trace& trace : reaching) {
      double& x = trace.samples[rank].x;
      if (x < close * latest || (rank + 1 < trace.samples.size() && trace.samples[rank + 1].x <= latest)) continue;
      for (Trace::Selected& selected : trace.selected) {
        if (selected.x == x) selected.x = latest;
      }
      x = latest;
    }
  }
}

FigureLine mean_line(const std::vector<Trace>& traces) {
  FigureLine line;
  std::vector<std::size_t> passed(traces.size());  // how many of each trace's samples lie at or before x
  for (const double x : all_xs(traces)) {
    FigurePoint point{.x = x, .count = 0};
    double squares = 0;
    for (std::size_t i = 0; i < traces.size(); ++i) {
      const std::vector<Trace::Sample>& samples = traces[i].samples;
      if (passed[i] == samples.size()) continue;
      if (samples[passed[i]].x <= x) ++passed[i];
      if (passed[i] == 0) continue;
      // Welford's update, which gives exactly no spread for equal values.
      const double value = samples[passed[i] - 1].value;
      const double before = value - point.y;
      point.y += before / ++point.count;
      squares += before * (value - point.y);
    }
    if (point.count > 1) point.spread = std::sqrt(squares / (point.count - 1));
    line.points.push_back(point);
  }
  if (!line.points.empty() && line.points.front().x == 0) {
    line.marks.push_back({FigureMark::Kind::start, 0, "Before this stage's training"});
  }
  for (const Trace& trace : traces) {
    for (const Trace::Selected& selected : trace.selected) {
      const auto point = std::ranges::find(line.points, selected.x, &FigurePoint::x);
      if (point == line.points.end()) continue;
      line.marks.push_back(
          {FigureMark::Kind::selected, static_cast<std::size_t>(point - line.points.begin()), selected.note});
    }
  }
  return line;
}

}  // namespace outspan
