#include "ui/curves/sweep.h"

#include <algorithm>

#include "ui/common/numbers.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

QString standing_label(const Seeds& leaders) {
  QStringList settings;
  for (const TrialCurves* leader : leaders) settings << TrialSetting::of(*leader->trial).name;
  settings.removeDuplicates();
  const bool decided =
      std::ranges::all_of(leaders, [](const TrialCurves* leader) { return leader->choice.has_value(); });
  return settings.join(" / ") + (decided ? "" : ", best so far");
}

Seeds serving(const StageCurves& stage, const std::string& dataset, Folds folds) {
  Seeds trials;
  for (const TrialCurves& trial : stage.trials) trials.push_back(&trial);
  if (folds == Folds::apart) {
    for (const TrialCurves& fold : stage.folds) trials.push_back(&fold);
  }
  std::erase_if(trials, [&](const TrialCurves* trial) { return !serves(*trial, dataset); });
  return trials;
}

// Tuning that was turned down is never fitted on all the data, so only its folds have losses.
void lead_by_folds_if_unfitted(Seeds& leaders, const StageCurves& stage) {
  if (std::ranges::any_of(leaders, [](const TrialCurves* leader) { return !leader->updates.empty(); })) return;
  for (const TrialCurves*& leader : leaders) {
    const auto first =
        std::ranges::find_if(stage.folds, [&](const TrialCurves& fold) { return fold.is_fold_of(*leader); });
    if (first != stage.folds.end()) leader = &*first;
  }
}

}  // namespace

TrialSetting TrialSetting::of(const Trial& trial) {
  QStringList parts = qs(trial.label).split(", ", Qt::SkipEmptyParts);
  parts.removeIf([](const QString& part) { return part.startsWith("lr ") || part == "all data"; });
  parts.prepend("lr " + number_text(trial.settings.lr));
  return {trial.settings.lr, parts.join(", ")};
}

std::map<TrialSetting, Seeds> trials_by_setting(const StageCurves& stage, const std::string& dataset, Folds folds) {
  std::map<TrialSetting, Seeds> trials;
  for (const TrialCurves* trial : serving(stage, dataset, folds))
    trials[TrialSetting::of(*trial->trial)].push_back(trial);
  return trials;
}

FollowedTrials followed_trials(const StageCurves& stage, const std::string& dataset, Folds folds) {
  FollowedTrials followed{.front = leading_trials(stage, dataset), .rivals = trials_by_setting(stage, dataset, folds)};
  if (followed.rivals.size() < 2) return {.front = followed.front};

  const Seeds trials = serving(stage, dataset, folds);
  const auto running = std::ranges::find_if(trials, [&](const TrialCurves* trial) {
    const auto validates = [&](const TrialCurves& fold) { return fold.running && fold.is_fold_of(*trial); };
    return trial->running || (folds == Folds::pooled && std::ranges::any_of(stage.folds, validates));
  });
  followed.running = running != trials.end();
  if (followed.running) {
    const Trial& trial = *(*running)->trial;
    const QString seed = followed.front.size() > 1 ? ", seed " + QString::number(trial.settings.seed) : "";
    followed.front = {*running};
    followed.label = TrialSetting::of(trial).name + seed + ", running";
  } else {
    if (folds == Folds::apart) lead_by_folds_if_unfitted(followed.front, stage);
    followed.label = standing_label(followed.front);
  }
  // A trial that has not begun holds only the starting model's scores.
  const auto left_out = [&](const TrialCurves* trial) {
    return !trial->has_begun() || std::ranges::count(followed.front, trial) > 0;
  };
  for (auto& [setting, seeds] : followed.rivals) std::erase_if(seeds, left_out);
  return followed;
}

}  // namespace outspan
