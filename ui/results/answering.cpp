#include "ui/results/answering.h"

#include <ranges>

#include "core/analysis/io/answer_file.h"
#include "core/analysis/io/prediction_file.h"
#include "core/experiment/plan/planner.h"
#include "core/experiment/steps/steps.h"
#include "core/store/runs/queue.h"
#include "ui/forms/draft.h"
#include "ui/session/file_options.h"

namespace outspan {
namespace {

// The model, after those that it is made from.
Json models_leading_to(const std::string& wanted, const Draft& draft, const Experiment& experiment) {
  std::set<std::string> needed{wanted};
  Json models = Json::array();
  for (const ModelDescription& model : experiment.models | std::views::reverse) {
    if (!needed.contains(model.name)) continue;
    Json entry = draft.at(Place(model.place));
    entry.update({{"name", model.name}, {"report", model.name == wanted}});
    if (model.ensemble) {
      entry["ensemble"]["of"] = model.ensemble->members;
      needed.insert(model.ensemble->members.begin(), model.ensemble->members.end());
    } else {
      entry["from"] = model.from;
      needed.insert(model.from);
    }
    // What a stage watches is part of its identity, and by default is what the experiment evaluates on.
    for (std::size_t stage = 0; stage < model.stages.size(); ++stage) {
      entry["stages"][stage]["watch"] = model.stages[stage].watch.value_or(experiment.evaluate);
    }
    models.insert(models.begin(), entry);
  }
  return models;
}

std::string free_group(const Draft& draft, const Experiment& experiment, const QuestionsToAnswer& questions) {
  // A submitted group is never scaled, so sharing a scaled one with the training would change the training.
  const auto fits = [&](const std::string& name) {
    const Json& own = draft.at(Place("/data") / name);
    return own.empty() || (own == questions.paths && experiment.scale == 1);
  };
  std::string name = questions.group;
  for (int number = 2; !fits(name); ++number) name = strf("{} {}", questions.group, number);
  return name;
}

}  // namespace

AnsweringRun answering_run(const Workspace& workspace, const Run& run, const std::string& model,
                           const QuestionsToAnswer& questions) {
  const ExperimentFile original = experiment_of(workspace, run.id);
  Draft draft;
  draft.replace(original.document);
  const Experiment experiment = parse_experiment(draft.document(), original.folder);
  const std::string split = free_group(draft, experiment, questions);
  draft.set(Place("/models"), models_leading_to(model, draft, experiment));
  draft.set(Place("/data") / split, questions.paths);
  const Json options = options_by_dataset(workspace, Json{{split, questions.paths}});
  for (const auto& [dataset, own] : options.items()) {
    if (!experiment.data.contains(split) || experiment.data.at(split).empty())
      draft.set(Place("/datasets") / dataset, own);
  }
  draft.set(Place("/evaluate"), Names{split});
  draft.set(Place("/submit"), Names{split});
  draft.set(Place("/name"), strf("{} answers {}", model, split));
  for (const char* outdated : {"/title", "/description"}) draft.set(Place(outdated), nullptr);

  const ExperimentFile file{draft.for_saving(), original.folder};
  const Plan plan = plan_experiment(parse_experiment(file.document, file.folder));
  for (const Trial& trial : plan.trials) {
    if (std::ranges::count(run.plan->trials, trial.log, &Trial::log) > 0) continue;
    throw InputError(
        strf("The files that {} was trained from have changed since. Put them back, or export the model and answer "
             "with outspan predict.",
             model));
  }
  const auto in_split = [&](const PlannedData& data) { return data.split == split && !data.carved; };
  const auto is_known = [&](const PlannedResult& wanted) {
    const auto data = std::ranges::find(run.plan->data, wanted.data, &PlannedData::id);
    const auto same = [&](const PlannedResult& own) { return own.model == model && own.answers == wanted.answers; };
    return data != run.plan->data.end() && in_split(*data) && std::ranges::any_of(run.plan->results, same);
  };
  const bool same_datasets =
      std::ranges::count_if(run.plan->data, in_split) == std::ssize(plan.submit.value().at(split));
  return {file, split, run.state == RunState::done && same_datasets && std::ranges::all_of(plan.results, is_known)};
}

void save_answers(const Workspace& workspace, const std::vector<Result>& results, const Path& file) {
  AnswerSet answers;
  for (const Result& result : results) {
    const Dataset dataset = load_questions(workspace.steps(), result.data->id);
    add_answers(answers, dataset, load_best_predictions(result.predictions_file(workspace), dataset));
  }
  write_answer_set(file, answers);
}

}  // namespace outspan
