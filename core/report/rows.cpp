#include "core/report/rows.h"

#include <algorithm>

#include "core/report/selection_scores.h"
#include "core/report/warnings.h"

namespace outspan {
namespace {

using Results = std::vector<const Result*>;

bool has_scores(const Result& result) {
  return result.score.em && result.score.f1 && result.score.questions > 0;
}

// Copies, and questions held out to select on, are ways of using the same data.
std::set<std::string> data_keys(const Names& logs, StepSpecs& specs) {
  std::set<std::string> keys;
  for (const StepId& step : specs.training_data(logs, /*with_labels=*/false)) {
    const DataOrigin origin = specs.origin(step);
    keys.insert(strf("{} {}", origin.file.contents, origin.scale));
  }
  return keys;
}

void set_training_data(ModelScores& row, const PlannedModel& model, const Results& results, Evidence& evidence) {
  const auto known = [&](const std::string& log) { return evidence.specs.training(log) != nullptr; };
  if (!std::ranges::all_of(model.trials, known)) return;
  row.training_data = row.unlearnt_data = data_keys(model.trials, evidence.specs);
  for (const Result* result : results) {
    if (row.unlearnt_data.empty()) return;
    for (const std::string& key : data_keys(kept_trials(*result, evidence.choices(*result)), evidence.specs)) {
      row.unlearnt_data.erase(key);
    }
  }
}

void add_complete_seed(ModelScores& row, const Results& results, Evidence& evidence) {
  const std::string label = results.front()->planned->label();
  StoredModel& stored = row.answers.emplace_back(StoredModel{.id = result_model_id(row.run, label), .name = label});
  std::vector<Result>& seed = row.seeds.emplace_back();
  for (const Result* result : results) {
    seed.push_back(*result);
    const std::optional<QuestionSet> set = evidence.questions(*result->data);
    if (!set) continue;
    stored.answers[set->id].file = result->predictions_file(evidence.workspace);
    if (row.seeds.size() == 1 && !has_scores(*result)) row.unlabelled_answers += set->questions;
  }
}

// `results` are one model's on one split.
ModelScores gather(const Run& run, const PlannedModel& model, const Results& results, Evidence& evidence) {
  const Plan& plan = *run.plan;
  ModelScores row{.id = result_model_id(run.id, model.name), .run = run.id, .model = model.name};
  row.split.name = results.front()->data->split;
  row.decoder = results.front()->score.decoder;
  row.scale = plan.scale;
  set_training_data(row, model, results, evidence);

  using Seed = std::optional<std::uint64_t>;
  std::map<Seed, std::size_t> planned;
  for (const PlannedData& data : plan.data) {
    if (data.split != row.split.name || data.carved) continue;
    for (const PlannedResult* result : model.results) {
      if (result->data == data.id) ++planned[result->seed];
    }
    if (const std::optional<QuestionSet> set = evidence.questions(data)) row.split.sets.push_back(*set);
  }
  row.planned_seeds = planned.size();

  // In the plan's order, so that the first seed is the one that stands for the model.
  std::vector<Results> by_seed;
  std::map<StepId, double> training;
  for (const Result* result : results) {
    if (by_seed.empty() || by_seed.back().front()->planned->seed != result->planned->seed) by_seed.emplace_back();
    by_seed.back().push_back(result);
    training.insert(result->training.begin(), result->training.end());
    row.selection = std::max(row.selection, result->planned->selection);
  }
  for (const auto& [step, seconds] : training) row.train_seconds += seconds;

  std::vector<ScoredSeed> scored;
  for (const Results& answered : by_seed) {
    ScoredSeed& seed = scored.emplace_back();
    seed.complete = answered.size() >= planned[answered.front()->planned->seed];
    for (const Result* result : answered) {
      if (has_scores(*result)) seed.datasets.emplace_back(result->score).dataset = result->data->dataset;
    }
    if (seed.complete) add_complete_seed(row, answered, evidence);
  }
  set_scores(row, scored);
  const Scrutiny scrutiny{model, results, evidence};
  add_warnings(row, scrutiny);
  add_published(row, scrutiny);
  return row;
}

// Judges one dataset of an import.
void add_imported(ModelScores& row, const QuestionSet& set, const Judgements& judgements, ScoredSeed& seed) {
  Scores all;
  Scores given;
  std::int64_t answers = 0;
  for (const Judged& judged : judgements.answers) {
    add_score(all, judged);
    if (judged.missing()) continue;
    add_score(given, judged);
    ++answers;
  }
  if (all.questions > 0) {
    seed.datasets.push_back({.dataset = set.dataset, .questions = all.questions, .em = all.em(), .f1 = all.f1()});
  } else {
    row.unlabelled_answers += answers;
  }
  if (answers == set.questions) return;
  std::string text = strf("It answered only {} of the {} questions of {}.", answers, set.questions, set.dataset);
  const bool thinned = given.questions < all.questions;
  if (thinned && given.questions > 0) {
    text += strf(" The rest score 0; on those it answered, it has {:.2f} EM and {:.2f} F1.", given.em(), given.f1());
  }
  row.warn({text, set.dataset, /*spoils=*/thinned});
}

}  // namespace

std::vector<ModelScores> run_rows(const Run& run, std::span<const Result> results, Evidence& evidence) {
  std::vector<ModelScores> rows;
  for (const PlannedModel& model : planned_models(*run.plan)) {
    Names splits;
    std::map<std::string, Results> by_split;
    for (const Result& result : results) {
      if (result.planned->model != model.name) continue;
      if (!by_split.contains(result.data->split)) splits.push_back(result.data->split);
      by_split[result.data->split].push_back(&result);
    }
    for (const std::string& split : splits) rows.push_back(gather(run, model, by_split[split], evidence));
  }
  return rows;
}

ModelScores import_row(const StoredImport& import, const std::vector<const Split*>& splits, Evidence& evidence) {
  ModelScores row{.id = import.id, .run_name = "imported", .model = import.name, .split = {import.split}};
  StoredModel& stored = row.answers.emplace_back(StoredModel{.id = import.id, .name = import.name});
  for (const StoredImport::Part& part : import.parts) {
    const QuestionSet& set = row.split.sets.emplace_back(evidence.index.describe(part.questions, part.dataset));
    stored.answers[set.id].file = part.answers;
  }
  const auto same = std::ranges::find_if(splits, [&](const Split* split) { return split->same_questions(row.split); });
  if (same != splits.end()) row.split = **same;

  ScoredSeed seed;
  for (const QuestionSet& set : row.split.sets) {
    const Dataset dataset = evidence.index.dataset(set);
    add_imported(row, set, evidence.index.judgements(stored.answers.at(set.id).file, set, dataset), seed);
  }
  set_scores(row, {seed});
  for (const auto& [text, dataset, spoils] : import.warnings) row.warn({text, dataset, spoils});
  return row;
}

}  // namespace outspan
