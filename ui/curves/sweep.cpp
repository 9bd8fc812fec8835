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

}  // namespace

TrialSetting TrialSetting::of(const Trial& trial) {
  QStringList parts = qs(trial.label).split(", ", Qt::SkipEmptyParts);
  parts.removeIf([](const QString& part) { return part.startsWith("lr "); });
  parts.prepend("lr " + number_text(trial.settings.lr));
  return {trial.settings.lr, parts.join(", ")};
}

std::map<TrialSetting, Seeds> trials_by_setting(const StageCurves& stage, const std::string& dataset) {
  std::map<TrialSetting, Seeds> trials;
  for (const TrialCurves& trial : stage.trials) {
    if (serves(trial, dataset)) trials[TrialSetting::of(*trial.trial)].push_back(&trial);
  }
  return trials;
}

FollowedTrials followed_trials(const StageCurves& stage, const std::string& dataset) {
  FollowedTrials followed{.front = leading_trials(stage, dataset), .rivals = trials_by_setting(stage, dataset)};
  if (followed.rivals.size() < 2) return {.front = followed.front};

  const auto is_running = [&](const TrialCurves& trial) { return trial.running && serves(trial, dataset); };
  const auto running = std::ranges::find_if(stage.trials, is_running);
  followed.running = running != stage.trials.end();
  if (followed.running) {
    const bool several_seeds = followed.front.size() > 1;
    const QString seed = several_seeds ? ", seed " + QString::number(running->trial->settings.seed) : "";
    followed.front = {&*running};
    followed.label = TrialSetting::of(*running->trial).name + seed + ", running";
  } else {
    followed.label = standing_label(followed.front);
  }
  // A trial that has not begun holds only the starting model's scores.
  const auto left_out = [&](const TrialCurves* trial) {
    return trial->updates.empty() || std::ranges::count(followed.front, trial) > 0;
  };
  for (auto& [setting, seeds] : followed.rivals) std::erase_if(seeds, left_out);
  return followed;
}

}  // namespace outspan
