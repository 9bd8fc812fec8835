#include "core/experiment/answering.h"

#include "core/analysis/scoring/score.h"

namespace outspan {
namespace {

PartScores part_of(const Scores& scores) {
  return {scores.questions, scores.em(), scores.f1()};
}

}  // namespace

AnswerRules answer_rules(const PredictSettings& settings, const Dataset& dataset) {
  const bool by_labels = settings.no_answer == NoAnswer::automatic;
  const bool may_abstain = by_labels ? has_unanswerable(dataset) : settings.no_answer == NoAnswer::allow;
  return {settings.max_answer_tokens, may_abstain, may_abstain ? settings.no_answer_threshold : 0, settings.readings};
}

std::string no_answer_note(const PredictSettings& settings, const Dataset& dataset) {
  if (settings.no_answer != NoAnswer::automatic) return "";
  if (has_unanswerable(dataset)) {
    return strf("--no-answer auto chose allow: {} has unanswerable questions, so the model may abstain.", dataset.name);
  }
  return strf("--no-answer auto chose never: no question of {} is labelled unanswerable, so the model must answer.",
              dataset.name);
}

PredictSettings while_training(PredictSettings settings) {
  settings.readings = 1;
  return settings;
}

PredictSettings teacher_settings(PredictSettings student, Quantize quantize) {
  student.decoder = Decoder::standard;
  student.candidates = PredictSettings().candidates;
  student.quantize = quantize;
  return while_training(student);
}

Evaluated evaluation_of(const Dataset& dataset, const Predictions& predictions) {
  const ScoresApart scores = score_apart(dataset, predictions);
  Evaluated evaluated{.dataset = dataset.name, .questions = scores.all.questions};
  if (scores.all.questions > 0) {
    evaluated.em = scores.all.em();
    evaluated.f1 = scores.all.f1();
  }
  if (scores.unanswerable.questions > 0) {
    evaluated.answerable = part_of(scores.answerable);
    evaluated.unanswerable = part_of(scores.unanswerable);
  }
  return evaluated;
}

}  // namespace outspan
