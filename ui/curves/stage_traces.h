#pragma once

#include <set>

#include "ui/curves/trace.h"

// Which of a stage's trials a line is made of.

namespace outspan {

// One trial for each seed.
using Seeds = std::vector<const TrialCurves*>;

// The datasets of a split that the stage has a value for.
std::set<std::string> datasets_of(const StageCurves& stage, const CurveSplit& split, const ScoreField& field);

// Whether the trial's model is the one that answers this dataset's questions.
bool serves(const TrialCurves& trial, const std::string& dataset);

// For each seed, the trial that was selected for a dataset. Until one is, it is the best so far.
Seeds leading_trials(const StageCurves& stage, const std::string& dataset);

std::vector<Trace> score_traces(const Seeds& seeds, const CurveSplit& split, const std::string& dataset,
                                const ScoreField& field);

// For each seed, the leading trials' score over all the split's datasets.
std::vector<Trace> pooled_traces(const StageCurves& stage, const CurveSplit& split, const ScoreField& field);

// One trial's score over the datasets of a split that it has.
Trace pooled_trace(const TrialCurves& trial, const CurveSplit& split, const ScoreField& field);

// The sample with the highest value after update 0, if there is one.
const Trace::Sample* peak_of(const Trace& trace);

}  // namespace outspan
