#include <algorithm>

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/score.h"
#include "core/analysis/statistics/clustered_mean.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

struct HeldOut {
  Dataset dataset;
  std::vector<std::optional<Match>> untrained;
};

// Each question's F1 after its fold's training, less that before. Nothing if a fold diverged.
std::optional<ClusteredMean> gain_of(const std::vector<StepId>& folds, const std::map<StepId, HeldOut>& held_out,
                                     const Path& steps) {
  ClusteredMean gain;
  for (const StepId& fold : folds) {
    const TrialEnd end = load_trial_end(steps / fold).value();
    if (!end.diverged.empty()) return std::nullopt;
    for (const Evaluated& evaluated : read_history(steps / fold).evaluations) {
      if (evaluated.update != end.kept_update) continue;
      const auto& [dataset, untrained] = held_out.at(evaluated.data);
      const auto trained = match_each(dataset, load_predictions(steps / fold / evaluated.predictions, dataset));
      for (std::size_t i = 0; i < trained.size(); ++i) {
        if (!trained[i] || !untrained[i]) continue;
        gain.add(text_key(dataset.passage_of(dataset.questions[i])), 100 * (trained[i]->f1 - untrained[i]->f1));
      }
    }
  }
  return gain;
}

}  // namespace

FoldScores score_folds(const SearchSpec& spec, const Path& steps) {
  std::map<StepId, HeldOut> held_out;
  Scores start;
  for (const StepId& id : spec.start) {
    const StepId data = std::get<PredictSpec>(load_spec(steps, id)).data;
    HeldOut& part = held_out[data] = {load_questions(steps, data)};
    const Predictions predictions = load_predictions(answers_file(steps, id), part.dataset);
    part.untrained = match_each(part.dataset, predictions);
    start += score(part.dataset, predictions);
  }
  FoldScores scores{start.questions, start.f1()};
  std::optional<ClusteredMean> best;
  const std::vector<std::vector<StepId>>& trials = spec.validation.value().folds;
  for (const std::vector<StepId>& folds : trials) {
    const std::optional<ClusteredMean> gain = gain_of(folds, held_out, steps);
    scores.trials.push_back(gain ? scores.start + gain->mean() : 0);
    if (gain && (!best || gain->mean() > best->mean())) best = gain;
  }
  if (!best) {
    for (const StepId& fold : trials.front()) {
      if (const std::string cause = load_trial_end(steps / fold).value().diverged; !cause.empty()) throw Error(cause);
    }
  }
  scores.gain = best.value().mean();
  scores.error = std::min(best->error(), 100.0);
  return scores;
}

}  // namespace outspan
