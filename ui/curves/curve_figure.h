#pragma once

#include <set>
#include <vector>

#include "ui/curves/sweep.h"
#include "ui/session/session.h"

namespace outspan {

enum class CurveLayout { overview, models, datasets, rates, best_rate, losses };

struct CurveOptions {
  CurveLayout layout = CurveLayout::overview;
  std::optional<CurveSplit> split;  // by default, the one that suits the layout
  bool exact_match = false;         // in place of F1, where a layout shows only one
  bool smooth = false;

  bool needs_updates() const { return layout == CurveLayout::overview || layout == CurveLayout::losses; }
};

// What a click on a point offers.
struct PointActions {
  std::vector<CompareRequest> answers;  // one for each seed
  std::optional<RateRequest> rate;
};

// A figure, with what its points stand for.
class CurveFigure {
 public:
  CurveFigure(std::vector<StageCurves> stages, const CurveOptions& options);
  CurveFigure(const CurveFigure&) = delete;
  CurveFigure& operator=(const CurveFigure&) = delete;

  PointActions actions_at(PointPlace place) const;

  Figure figure;
  std::vector<CurveSplit> splits;  // that have scores
  CurveSplit split;                // that is shown
  std::vector<RateRequest> best_rates;
  QString remark;  // what the reader should know about this figure

 private:
  using TracesOf = std::function<std::vector<Trace>(const Seeds&)>;

  struct Source {
    const StageCurves* stage = nullptr;
    std::vector<Trace> traces;
  };

  void choose_split();
  std::span<const StageCurves> stages_with_rows();
  std::set<std::string> all_datasets(const ScoreField& field) const;
  void begin_panel(const QString& title, const QString& y_label);
  FigureLine* add_line(const StageCurves& stage, const QString& name, Stroke stroke, std::vector<Trace> traces);
  void add_followed(const StageCurves& stage, const std::string& dataset, Folds folds, const TracesOf& traces_of);
  void end_row();
  void extend_levels();

  void add_dataset_row(const QString& y_label, const ScoreField& field);
  void add_update_row(const QString& y_label, const UpdateField& value_of, bool smooth);
  void add_models();
  void add_datasets();
  void add_rates();
  void add_best_rates();
  void add_best_rate_line(const StageCurves& stage, const std::optional<std::string>& dataset, bool recommend);

  std::vector<StageCurves> stages_;
  CurveOptions options_;
  std::vector<Source> sources_;
  int row_ = 0;
};

}  // namespace outspan
