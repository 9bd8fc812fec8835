#include "core/report/warnings.h"

#include <algorithm>
#include <array>

#include "core/experiment/steps/step_folder.h"
#include "core/report/leaks.h"

namespace outspan {
namespace {

// Logs hold prose, those of earlier releases too, so a note is known by a phrase.
struct LastingNote {
  const char* phrase;
  const char* warning;
};

constexpr auto lasting_notes = std::to_array<LastingNote>({
    {"no question-answering head, so its answers are random",
     "Its question-answering head is new and untrained, so its answers are random."},
    {"no question-answering head, so a new one",
     "Its starting model had no question-answering head, so training began with a new, random one."},
    {"no masked-LM head, so a new one",
     "Its starting model had no masked-LM head, so training began with a new, random one."},
});

// A note is logged when weights are loaded, which may have been for another split, or as another model's step 0.
std::set<StepId> answering_steps(const PlannedModel& model, StepSpecs& specs) {
  std::set<StepId> steps;
  for (const PlannedResult* result : model.results) steps.insert(result->answers);
  const auto* own = specs.find<PredictSpec>(model.results.front()->answers);
  for (const PlannedStep& step : model.plan->steps) {
    const auto* other = own && step.kind == StepKind::predict ? specs.find<PredictSpec>(step.id) : nullptr;
    if (other && other->model == own->model) steps.insert(step.id);
  }
  return steps;
}

void new_heads(ModelScores& row, const Scrutiny& scrutiny) {
  std::set<StepId> steps = answering_steps(scrutiny.model, scrutiny.evidence.specs);
  for (const Result* result : scrutiny.results) {
    for (const auto& [step, seconds] : result->training) steps.insert(step);
  }
  for (const StepId& step : steps) {
    if (step_state(scrutiny.evidence.workspace.steps(), step) != StepState::done) continue;
    for (const std::string& note : scrutiny.evidence.opening_notes(step)) {
      for (const LastingNote& lasting : lasting_notes) {
        if (note.find(lasting.phrase) != std::string::npos) row.warn({lasting.warning});
      }
    }
  }
}

// Its own trials and, if it starts from a folder that an earlier run trained, that run's.
Names all_training(const Result& result, Evidence& evidence) {
  const std::string steps = fs::absolute(evidence.workspace.steps()).lexically_normal() / "";
  Names logs = result.planned->trials;
  const auto add_source = [&](const ModelRef& model) {
    // A step that chose among trials is not followed: they all trained on the same questions.
    const auto* select = evidence.specs.find<SelectSpec>(model.step);
    std::string log = select                                        ? select->trials.front()
                      : evidence.specs.find<SearchSpec>(model.step) ? search_trial_log(model.step, 0)
                                                                    : model.step;
    if (model.path.starts_with(steps)) log = model.path.substr(steps.size(), model.path.rfind("/again") - steps.size());
    if (!log.empty()) add_once(logs, log);
  };
  if (const auto* predict = evidence.specs.find<PredictSpec>(result.planned->answers)) add_source(predict->model);
  for (std::size_t next = 0; next < logs.size();) {
    if (const TrainSpec* spec = evidence.specs.training(logs[next++])) add_source(spec->model);
  }
  return logs;
}

void leaks(ModelScores& row, const Scrutiny& scrutiny) {
  Evidence& evidence = scrutiny.evidence;
  std::set<std::pair<StepId, std::vector<StepId>>> checked;  // seeds train on the same questions
  for (const Result* result : scrutiny.results) {
    const std::vector<StepId> steps =
        evidence.specs.training_data(all_training(*result, evidence), /*with_labels=*/true);
    if (steps.empty() || !checked.emplace(result->data->id, steps).second) continue;
    std::vector<const QuestionKeys*> trained;
    for (const StepId& step : steps) {
      if (const QuestionKeys* keys = evidence.keys(step)) trained.push_back(keys);
    }
    const QuestionKeys* scored = evidence.keys(result->data->id);
    if (!scored) continue;
    const std::string& dataset = result->data->dataset;
    const Leak leak = leak_into(*scored, trained);
    // Real splits often share a question or two, which moves a score by less than its noise.
    if (leak.questions > 0 && 50 * leak.questions < scored->questions.size()) {
      row.warn({strf("Its training data has {} of the {} questions of {} too, and {} of their {} passages.",
                     leak.questions, scored->questions.size(), dataset, leak.passages, scored->passages.size()),
                dataset});
    } else if (leak.questions > 0) {
      row.warn({strf("Scored on its own training data: it was trained on {} of the {} questions of {}.", leak.questions,
                     scored->questions.size(), dataset),
                dataset, /*spoils=*/true});
    } else if (leak.passages > 0) {
      row.warn({strf("It has seen {} of the {} passages of {} before, with other questions.", leak.passages,
                     scored->passages.size(), dataset),
                dataset});
    }
  }
}

void unscorable_scripts(ModelScores& row, const Scrutiny& /*scrutiny*/) {
  for (const QuestionSet& set : row.split.sets) {
    if (!set.needs_language) continue;
    row.warn(
        {strf("Most answers in {} are in a script that SQuAD's rules cannot score; set its language.", set.dataset),
         set.dataset});
  }
}

void accepted_labels(ModelScores& row, const Scrutiny& scrutiny) {
  Evidence& evidence = scrutiny.evidence;
  for (const Result* result : scrutiny.results) {
    const StepId& answers = result->planned->answers;
    const auto step = std::ranges::find(result->plan->steps, answers, &PlannedStep::id);
    const auto warning = accepted_label_warning(evidence.label_sources(*result->data), result->data->dataset,
                                                evidence.workspace.steps(), answers, step->base_model);
    if (warning) row.warn(*warning);
  }
}

// The row still has a tuned model's name and training time.
void tuning_turned_down(ModelScores& row, const Scrutiny& scrutiny) {
  std::set<Names> checked;  // a seed's datasets mostly share their training
  for (const Result* result : scrutiny.results) {
    const PlannedResult& planned = *result->planned;
    if (planned.selection < Selection::cross_validation || !checked.insert(planned.trials).second) continue;
    for (const auto& [trial, choice] : scrutiny.evidence.choices(*result)) {
      if (!choice.folds || !choice.log.empty()) continue;
      row.warn({strf("Cross-validation kept {} as it was{}{}, with seed {}: tuning changed F1 by {:+.1f}, with a "
                     "standard error of {:.1f}.",
                     trial->model, trial->stage > 0 ? strf(" before stage {}", trial->stage + 1) : "",
                     trial->tuned_on.empty() ? "" : " for " + trial->tuned_on, trial->settings.seed, choice.folds->gain,
                     choice.folds->error),
                trial->tuned_on});
    }
  }
}

constexpr std::array checks{new_heads, leaks, unscorable_scripts, accepted_labels, tuning_turned_down};

}  // namespace

void add_warnings(ModelScores& row, const Scrutiny& scrutiny) {
  for (const auto check : checks) check(row, scrutiny);
}

}  // namespace outspan
