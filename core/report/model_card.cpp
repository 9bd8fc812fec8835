#include "core/report/model_card.h"

#include <algorithm>
#include <ranges>

#include "core/analysis/io/table.h"
#include "core/experiment/field_json.h"
#include "core/experiment/steps/step_files.h"
#include "core/report/selection_scores.h"
#include "core/store/runs/disk.h"

namespace outspan {
namespace {

// "race: lr 1e-05, update 8", or nothing if another trial won.
std::optional<std::string> outcome_of(const Trial& trial, bool name_seed, const Path& steps) {
  const std::optional<Choice> choice = trial.selector.empty() ? std::nullopt : read_choice(steps, trial.selector);
  const std::optional<TrialEnd> end = load_trial_end(steps / trial.log);
  std::string whose = trial.tuned_on;
  if (name_seed) whose += strf("{}seed {}", whose.empty() ? "" : ", ", trial.settings.seed);
  if (!whose.empty()) whose += ": ";
  const std::string folds = choice && choice->folds
                                ? strf(" (on {} held-out questions, {:+.1f} F1 with a standard error of {:.1f})",
                                       choice->folds->questions, choice->folds->gain, choice->folds->error)
                                : "";
  if (choice && choice->log.empty()) {
    return whose +
           (folds.empty() ? "update 0, since no training did better"
                          : "update 0, since tuning gained no more than noise") +
           folds;
  }
  if (choice ? choice->log != trial.log : !trial.selector.empty() || !end) return std::nullopt;
  const bool names_rate = trial.label.starts_with("lr ") || trial.label.find(" lr ") != std::string::npos;
  std::string settings = names_rate ? "" : strf("lr {:g}, ", trial.settings.lr);
  if (!trial.label.empty()) settings += trial.label + ", ";
  return whose + settings + kept_text(choice ? *choice : Choice{.update = end->kept_update}) + folds;
}

std::string selection_data(Selection selection) {
  if (selection == Selection::carved) return "questions held out of its training data";
  if (selection == Selection::cross_validation) return "cross-validation of its training data";
  if (selection == Selection::validation) return "a validation group, on which its own scores are optimistic";
  return "the reported questions, so its scores are optimistic";
}

std::vector<ModelFact> outcome_facts(const PlannedModel& model, const Path& steps) {
  std::vector<ModelFact> facts;
  Selection selection = Selection::none;
  for (const PlannedResult* result : model.results) selection = std::max(selection, result->selection);
  if (selection != Selection::none) facts.push_back({"Selected on", selection_data(selection)});
  if (!model.results.empty() && !model.results.front()->members.empty()) return facts;
  for (int stage = 0; const std::vector<const Trial*>& trials : model.stages()) {
    const auto other_seed = [&](const Trial* trial) { return trial->settings.seed != trials.front()->settings.seed; };
    const bool several_seeds = std::ranges::any_of(trials, other_seed);
    Names outcomes;
    std::string text;
    for (const Trial* trial : trials) {
      const std::optional<std::string> outcome = outcome_of(*trial, several_seeds, steps);
      if (!outcome || std::ranges::count(outcomes, *outcome) > 0) continue;
      text += (outcomes.empty() ? "" : "; ") + *outcome;
      outcomes.push_back(*outcome);
    }
    if (!text.empty()) facts.push_back({stage_prefix(stage) + "Chosen", text});
    ++stage;
  }
  return facts;
}

std::vector<ModelFact> all_facts(const PlannedModel& model, const Workspace& workspace) {
  StepSpecs specs(workspace.steps());
  std::vector<ModelFact> facts = planned_facts(model, specs);
  std::ranges::copy(outcome_facts(model, workspace.steps()), std::back_inserter(facts));
  return facts;
}

const ModelFact* find_fact(const ModelCard& card, const std::string& title) {
  const auto found = std::ranges::find(card.facts, title, &ModelFact::title);
  return found == card.facts.end() ? nullptr : &*found;
}

// The folder holds only weights, so its user must ask for the way in which they answered.
std::string predict_command(const Workspace& workspace, const PlannedResult& result) {
  StepSpecs specs(workspace.steps());
  const auto* predict = specs.find<PredictSpec>(result.answers);
  if (!predict) return "";
  std::string flags;
  const Json changed = settings_to_json(predict->settings);
  for (const auto& [key, value] : changed.items())
    flags += strf(" {} {}", flag_of(key), value.is_string() ? value.get<std::string>() : value.dump());
  return strf(
      "\nIn this folder, this command answers as the model did in its experiment:\n\n"
      "```sh\noutspan predict --model .{} DATA -o answers.json\n```\n",
      flags);
}

std::string readme(const Workspace& workspace, const Report& report, const Result& exported) {
  const PlannedResult& chosen = *exported.planned;
  PlannedModel model{exported.plan.get(), chosen.model};
  model.add(chosen);
  TextTable facts{{{"About"}, {"This model"}}};
  for (const ModelFact& fact : all_facts(model, workspace)) {
    if (!fact.routine) facts.rows.push_back({fact.title, fact.value});
  }
  TextTable scores{{{"Split"}, {"Dataset"}, {"Questions", true}, {"EM", true}, {"F1", true}}};
  for (const ModelScores& row : report.rows) {
    if (row.run != exported.run || row.model != chosen.model) continue;
    for (const Result& result : row.seeds | std::views::join) {
      // Another seed has other weights, and so may another dataset.
      if (result.planned->seed != chosen.seed || result.planned->trials != chosen.trials) continue;
      for (const std::string& warning : row.warnings_on(result.data->dataset)) {
        if (std::ranges::count(scores.notes, "Warning: " + warning) == 0) scores.notes.push_back("Warning: " + warning);
      }
      const Evaluated& score = result.score;
      if (!score.em || !score.f1) continue;
      scores.rows.push_back({row.split.name, result.data->dataset, std::to_string(score.questions),
                             strf("{:.2f}", *score.em), strf("{:.2f}", *score.f1)});
    }
  }
  return strf(
      "# {}\n\nA model for extractive question answering, exported by Outspan from the experiment {}.\n\n{}\n{}{}",
      markdown_text(report.names.label(exported.run, chosen)), markdown_text(exported.plan->name), to_markdown(facts),
      to_markdown(scores), predict_command(workspace, chosen));
}

}  // namespace

ModelCard model_card(const Workspace& workspace, const Snapshot& snapshot, const ModelScores& row) {
  ModelCard card{.name = row.name, .warnings = row.warnings_on()};
  const Run* run = snapshot.find(row.run);
  if (!run) {
    card.facts = {{"Source", "imported answers, so how it was made is not known"}};
    return card;
  }
  for (const PlannedModel& model : planned_models(*run->plan)) {
    if (model.name == row.model) card.facts = all_facts(model, workspace);
  }
  return card;
}

std::vector<CardDifference> card_differences(const ModelCard& first, const ModelCard& second) {
  std::vector<CardDifference> differences;
  for (const ModelFact& fact : first.facts) {
    const ModelFact* other = find_fact(second, fact.title);
    if (other ? other->value == fact.value : fact.routine) continue;
    differences.push_back({fact.title, fact.value, other ? other->value : ""});
  }
  for (const ModelFact& fact : second.facts) {
    if (!fact.routine && !find_fact(first, fact.title)) differences.push_back({fact.title, "", fact.value});
  }
  return differences;
}

void export_with_card(const Workspace& workspace, const Report& report, const Result& result, const Path& folder) {
  const std::string card = readme(workspace, report, result);
  export_model(workspace, result, folder);
  write_file(folder / "README.md", card);
}

}  // namespace outspan
