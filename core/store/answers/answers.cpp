#include "core/store/answers/answers.h"

#include <algorithm>
#include <set>

#include "core/analysis/io/prediction_file.h"
#include "core/experiment/steps/step_folder.h"
#include "core/store/answers/index.h"
#include "core/store/runs/curves.h"

namespace outspan {
namespace {

const Trial* find_trial(const Snapshot& snapshot, const std::string& log) {
  for (const Run& run : snapshot.runs) {
    const auto found = std::ranges::find(run.plan->trials, log, &Trial::log);
    if (found != run.plan->trials.end()) return &*found;
  }
  return nullptr;
}

struct KeptAnswers {
  Evaluated evaluation;
  Path file;
};

// What a log holds, after the step 0 that a trial shares with others.
std::vector<KeptAnswers> kept_answers(const Workspace& workspace, const Trial* trial, const std::string& log) {
  std::vector<KeptAnswers> kept;
  Names logs = trial ? trial->start : Names{};
  logs.push_back(log);
  for (const std::string& source : logs) {
    for (Evaluated& evaluation : evaluations_of(workspace, source)) {
      if (evaluation.predictions.empty()) continue;
      if (source != log) evaluation.update = 0;
      kept.push_back({evaluation, workspace.steps() / source / evaluation.predictions});
    }
  }
  return kept;
}

struct Leg {
  const Trial* trial = nullptr;
  std::optional<std::int64_t> kept_update;
};

// The trial that each stage went on from. If no training won a stage of one trial, that trial is still worth seeing.
std::vector<Leg> winning_path(const Workspace& workspace, const Snapshot& snapshot, const Names& logs) {
  std::vector<const Trial*> trials;
  for (const std::string& log : logs) {
    if (const Trial* trial = find_trial(snapshot, log)) trials.push_back(trial);
  }
  std::vector<Leg> path;
  std::set<std::pair<std::string, int>> stages;
  for (const Trial* trial : trials) {
    const auto choice = trial->selector.empty() ? std::nullopt : read_choice(workspace.steps(), trial->selector);
    const bool alone = std::ranges::count(trials, trial->selector, &Trial::selector) == 1;
    if (choice && choice->log != trial->log && !alone) continue;
    // Averaged weights come from several trials of one stage, and have no single history.
    if (!stages.emplace(trial->model, trial->stage).second || (choice && choice->averaged && !alone)) return {};
    path.push_back({trial, choice ? std::optional(choice->update) : std::nullopt});
  }
  return path;
}

}  // namespace

StoredModel trial_model(const Workspace& workspace, const Snapshot& snapshot, const std::string& log,
                        std::int64_t update) {
  const Trial* trial = find_trial(snapshot, log);
  const std::string name = !trial ? "start" : trial->label.empty() ? trial->model : trial->model + " " + trial->label;
  StoredModel model{strf("trial/{}/{}", log, update), strf("{} at {}", name, update), StoredModel::Source::trial};
  for (const auto& [evaluation, file] : kept_answers(workspace, trial, log)) {
    if (evaluation.update != update) continue;
    model.answers[question_set_id(workspace, evaluation.data)] = {
        .file = file, .decoder = evaluation.decoder, .data = evaluation.data, .trials = trial ? Names{log} : Names{}};
  }
  if (model.answers.empty()) throw InputError(strf("No answers were kept at step {}; choose another point.", update));
  return model;
}

std::string question_set_id(const Workspace& workspace, const StepId& data) {
  return AnswerIndex(workspace).describe(data_file(workspace.steps(), data), "").id;
}

Comparison load_comparison(const Workspace& workspace, const Split& split, const std::vector<StoredModel>& models,
                           const Reporter& reporter) {
  AnswerIndex index(workspace);
  std::vector<Dataset> datasets;
  datasets.reserve(split.sets.size());
  for (const QuestionSet& set : split.sets) datasets.push_back(index.dataset(set));
  Comparison comparison(std::move(datasets));
  for (const StoredModel& model : models) {
    reporter.progress({"Loading answers", static_cast<std::int64_t>(comparison.model_count()), std::ssize(models)});
    comparison.add(load_model(workspace, split, comparison, model));
  }
  return comparison;
}

ComparedModel load_model(const Workspace& workspace, const Split& split, const Comparison& comparison,
                         const StoredModel& model) {
  AnswerIndex index(workspace);
  ComparedModel loaded{model.id, model.name};
  loaded.judged.answers.reserve(comparison.size());
  std::vector<Path> files;
  for (std::size_t i = 0; i < split.sets.size(); ++i) {
    const Dataset& dataset = comparison.datasets().at(i);
    const auto answers = model.answers.find(split.sets[i].id);
    const Path& file = files.emplace_back(answers == model.answers.end() ? Path() : answers->second.file);
    loaded.judged.append(file.empty() ? judge(dataset, Predictions(dataset.questions.size()))
                                      : index.judgements(file, split.sets[i], dataset));
  }
  loaded.load = [questions = comparison.without_models(), files](Row row) {
    const Facts& facts = questions.facts(row);
    const Path& file = files[facts.dataset];
    return file.empty() ? Prediction{} : load_prediction(file, questions.dataset(row), facts.question);
  };
  return loaded;
}

std::vector<Moment> training_history(const Workspace& workspace, const Snapshot& snapshot,
                                     const StoredAnswers& answers) {
  const std::vector<Leg> path = winning_path(workspace, snapshot, answers.trials);
  std::vector<Moment> moments;
  for (int stage = 0; stage < std::ssize(path); ++stage) {
    const auto& [trial, kept_update] = path[stage];
    for (const auto& [evaluation, file] : kept_answers(workspace, trial, trial->log)) {
      // The next stage starts from the weights that were kept, so what came after them is not on the way.
      const bool left_behind = stage + 1 < std::ssize(path) && kept_update && evaluation.update > *kept_update;
      if (evaluation.data == answers.data && !left_behind) moments.push_back({stage, evaluation.update, file});
    }
  }
  if (moments.size() < 2) moments.clear();
  return moments;
}

}  // namespace outspan
