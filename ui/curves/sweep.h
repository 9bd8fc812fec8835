#pragma once

#include <map>

#include "ui/curves/stage_traces.h"

// Telling a stage's trials apart, and which of them to put in front.

namespace outspan {

// What a trial was trained with, apart from its seed. One rate has one spelling, whether or not it was swept.
struct TrialSetting {
  double rate = 0;
  QString name;  // "lr 3e-5, batch_size 8"

  static TrialSetting of(const Trial& trial);
  bool operator<(const TrialSetting& other) const { return std::tie(rate, name) < std::tie(other.rate, other.name); }
};

// Folds' scores add up to one over all the questions, but each has losses of its own.
enum class Folds { pooled, apart };

// The trials that serve a dataset, by their setting.
std::map<TrialSetting, Seeds> trials_by_setting(const StageCurves& stage, const std::string& dataset, Folds folds);

struct FollowedTrials {
  Seeds front;    // the trial that is running, or else the leading ones
  QString label;  // its setting and standing; empty unless the stage sweeps
  bool running = false;
  std::map<TrialSetting, Seeds> rivals;
};

FollowedTrials followed_trials(const StageCurves& stage, const std::string& dataset, Folds folds);

}  // namespace outspan
