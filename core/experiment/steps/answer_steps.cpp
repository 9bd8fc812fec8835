#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/ensemble.h"
#include "core/experiment/answering.h"
#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

void record(const StepId& data, const Dataset& dataset, const Predictions& predictions, Decoder decoder,
            const std::optional<AnswerRules>& rules, const StepContext& context) {
  const Path file = answers_file(context.steps, context.id);
  save_predictions(file, dataset, predictions, rules);
  Evaluated evaluated = evaluation_of(dataset, predictions);
  evaluated.data = data;
  evaluated.decoder = decoder;
  evaluated.rules = rules;
  evaluated.predictions = file.filename();
  append_event(context.folder(), evaluated);
}

// The file in which the same weights have already answered these questions: at step 0, or during their training.
std::optional<Path> earlier_answers(const PredictSpec& spec, const Path& steps) {
  const Origin origin = origin_of(steps, spec.model);
  // The twin may be another plan's, which nobody has checked.
  const StepId twin = step_id(PredictSpec{origin.model, spec.data, spec.settings});
  if (is_done(steps, twin) && damage_in(steps / twin, Check::thorough).empty()) return answers_file(steps, twin);
  const std::optional<TrialEnd> end = origin.log.empty() ? std::nullopt : load_trial_end(steps / origin.log);
  if (!end || !end->diverged.empty() || trial_spec(steps, origin.log).predict != spec.settings) return std::nullopt;
  for (const Evaluated& evaluated : read_history(steps / origin.log).evaluations) {
    if (evaluated.update == end->kept_update && evaluated.data == spec.data && !evaluated.predictions.empty()) {
      return steps / origin.log / evaluated.predictions;
    }
  }
  return std::nullopt;
}

// An ensemble's members all answer by the experiment's rules.
std::optional<AnswerRules> rules_of(const Path& member) {
  const std::vector<Evaluated> evaluations = read_history(member).evaluations;
  return evaluations.empty() ? std::nullopt : evaluations.back().rules;
}

}  // namespace

void execute(const PredictSpec& spec, const StepContext& context) {
  const Dataset dataset = load_questions(context.steps, spec.data);
  const std::optional<Path> earlier = earlier_answers(spec, context.steps);
  if (!earlier) append_event(context.folder(), Started{.device = context.engine.device_for(spec.settings)});
  const Predictions predictions =
      earlier ? load_predictions(*earlier, dataset)
              : context.engine.predict(usable_model(spec.model, context), dataset, spec.settings, context.reporter);
  record(spec.data, dataset, predictions, spec.settings.decoder, answer_rules(spec.settings, dataset), context);
}

void execute(const EnsembleSpec& spec, const StepContext& context) {
  const Dataset dataset = load_questions(context.steps, spec.data);
  std::vector<Member> members;
  members.reserve(spec.members.size());
  for (std::size_t i = 0; i < spec.members.size(); ++i) {
    const Path file = answers_file(context.steps, spec.members[i]);
    members.push_back({spec.labels[i], load_predictions(file, dataset)});
  }
  record(spec.data, dataset,
         spec.by == Combine::vote ? majority_vote(members, language_of(dataset)) : sum_probabilities(members),
         spec.decoder, rules_of(context.steps / spec.members.front()), context);
}

}  // namespace outspan
