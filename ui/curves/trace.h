#pragma once

#include <functional>
#include <vector>

#include "ui/curves/stage_curves.h"

// The arithmetic between logs and lines: pooling datasets and folds, and averaging seeds.

namespace outspan {

// One seed's values against updates.
struct Trace {
  struct Sample {
    double x = 0;
    double value = 0;
    std::vector<const LoggedScore*> scores;  // that the value comes from
  };
  struct Selected {
    double x = 0;
    QString note;
  };

  const TrialCurves* trial = nullptr;  // the first, if it pools several
  std::vector<Sample> samples;         // in order of x
  std::vector<Selected> selected;

  // The latest sample at or before x, if there is one.
  const Sample* at(double x) const;
};

using ScoreField = std::function<std::optional<double>(const Evaluated&)>;
using UpdateField = std::function<std::optional<double>(const Updated&)>;

// A cross-validated trial's held-out score pools its folds.
Trace score_trace(const TrialCurves& trial, const CurveSplit& split, const std::string& dataset,
                  const ScoreField& field);

// Passes over values that are absent or not finite.
Trace update_trace(const TrialCurves& trial, const UpdateField& value_of);

// A running mean that spans about a fiftieth of the trace.
Trace smoothed(Trace trace);

// The score over all the parts' questions. A part that trained for fewer updates keeps its last value.
Trace pooled(const std::vector<Trace>& parts, const ScoreField& field);

// The starting model's score, as a line to beat.
FigureLine level_line(const StageCurves& stage, Extent x, double score);

// Seeds and folds have other windows, so they make a few updates more or fewer, and are evaluated a little apart. This
// moves their first evaluations to the latest of them, and so on, if they have at least `close` of its updates.
void align_evaluations(std::vector<Trace>& traces, double close = 0.8);

// At each x, the mean and the sample standard deviation of the traces that reach it.
FigureLine mean_line(const std::vector<Trace>& traces);

}  // namespace outspan
