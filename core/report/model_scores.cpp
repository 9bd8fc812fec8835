#include "core/report/model_scores.h"

#include <algorithm>

#include "core/store/answers/answers.h"
#include "core/store/runs/curves.h"

namespace outspan {
namespace {

struct Samples {
  std::vector<double> em;
  std::vector<double> f1;

  void add(double em_value, double f1_value) {
    em.push_back(em_value);
    f1.push_back(f1_value);
  }
  SeedScores summary() const { return {spread_of(em), spread_of(f1), em.size()}; }
};

void add_mean(Samples& samples, const std::vector<Result>& results, bool by_questions) {
  double em = 0;
  double f1 = 0;
  double total = 0;
  for (const Result& result : results) {
    const double weight = by_questions ? static_cast<double>(result.score.questions) : 1;
    em += weight * *result.score.em;
    f1 += weight * *result.score.f1;
    total += weight;
  }
  samples.add(em / total, f1 / total);
}

bool has_scores(const Result& result) {
  return result.score.em && result.score.f1 && result.score.questions > 0;
}

void add_published(ModelScores& row, const Plan& plan) {
  const auto found = plan.published.find(row.model);
  if (found == plan.published.end() || !found->second.scores.contains(row.split)) return;
  row.published = found->second.scores.at(row.split);
  row.source = found->second.source;
  if (!plan.course_data) row.unlike_published.emplace_back("other data");
  if (plan.scale < 1) row.unlike_published.push_back(strf("scale {:g}", plan.scale));
  if (row.decoder != Decoder::cs224n) row.unlike_published.push_back(name_of(row.decoder) + " decoder");
}

// `results` are one model's on one split.
ModelScores gather(const Run& run, const std::vector<const Result*>& results) {
  const Plan& plan = *run.plan;
  const Result& first = *results.front();
  ModelScores row{run.id, run.name, first.planned->model, first.data->split};
  row.decoder = first.score.decoder;
  row.scale = plan.scale;
  add_published(row, plan);

  using Seed = std::optional<std::uint64_t>;
  std::map<Seed, std::size_t> awaited;
  for (const PlannedResult& planned : plan.results) {
    if (planned.model != row.model) continue;
    const auto data = std::ranges::find(plan.data, planned.data, &PlannedData::id);
    if (data != plan.data.end() && data->split == row.split) ++awaited[planned.seed];
  }
  row.planned_seeds = awaited.size();

  std::map<Seed, std::vector<Result>> by_seed;
  std::map<std::string, Samples> by_dataset;
  std::map<StepId, double> training;
  for (const Result* result : results) {
    --awaited[result->planned->seed];
    if (!has_scores(*result)) continue;
    by_seed[result->planned->seed].push_back(*result);
    by_dataset[result->data->dataset].add(*result->score.em, *result->score.f1);
    training.insert(result->training.begin(), result->training.end());
    row.selection = std::max(row.selection, result->planned->selection);
  }
  for (const auto& [dataset, samples] : by_dataset) row.datasets[dataset] = samples.summary();
  for (const auto& [step, seconds] : training) row.train_seconds += seconds;

  Samples pooled;
  Samples macro;
  for (auto& [seed, answered] : by_seed) {
    if (awaited[seed] > 0) continue;
    add_mean(pooled, answered, /*by_questions=*/true);
    add_mean(macro, answered, /*by_questions=*/false);
    row.seeds.push_back(std::move(answered));
  }
  if (!row.seeds.empty()) {
    row.pooled = pooled.summary();
    row.macro = macro.summary();
  }
  return row;
}

Split split_of(const Workspace& workspace, const ModelScores& model) {
  Split split{model.split};
  for (const Result& result : model.seeds.front()) {
    split.sets.push_back({question_set_id(workspace, result.data->id), result.data->dataset,
                          result.questions_file(workspace), result.score.questions, true});
  }
  std::ranges::sort(split.sets, {}, &QuestionSet::id);
  return split;
}

// Adds the model's seeds to `stored`, and returns their places there.
Models add_seeds(const Workspace& workspace, const ModelScores& model, std::vector<StoredModel>& stored) {
  Models places;
  for (const std::vector<Result>& results : model.seeds) {
    places.push_back(stored.size());
    StoredModel& seed = stored.emplace_back(StoredModel{.name = std::to_string(places.back())});
    for (const Result& result : results) {
      seed.answers[question_set_id(workspace, result.data->id)].file = result.predictions_file(workspace);
    }
  }
  return places;
}

}  // namespace

std::vector<ModelScores> model_scores(const Snapshot& snapshot, const std::function<bool(const Run&)>& wanted) {
  std::vector<std::vector<const Result*>> groups;
  std::map<std::tuple<RunId, std::string_view, std::string_view>, std::size_t> places;
  for (const Result& result : snapshot.results) {
    if (!wanted(*snapshot.find(result.run))) continue;
    const auto [place, added] =
        places.try_emplace({result.run, result.planned->model, result.data->split}, groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(&result);
  }
  std::vector<ModelScores> rows;
  for (const auto& group : groups) {
    ModelScores row = gather(*snapshot.find(group.front()->run), group);
    if (!row.datasets.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

std::optional<Difference> difference_from(const Workspace& workspace, const ModelScores& reference,
                                          const ModelScores& model) {
  if (reference.seeds.empty() || model.seeds.empty()) return std::nullopt;
  const Split split = split_of(workspace, model);
  if (!std::ranges::equal(split.sets, split_of(workspace, reference).sets, {}, &QuestionSet::id, &QuestionSet::id)) {
    return std::nullopt;
  }
  std::vector<StoredModel> stored;
  const Models before = add_seeds(workspace, reference, stored);
  const Models after = add_seeds(workspace, model, stored);
  const Comparison comparison = load_comparison(workspace, split, stored);
  return paired_difference(comparison, before, after, comparison.all_rows());
}

EnsembleReport ensemble_report(const Workspace& workspace, const ModelScores& ensemble) {
  std::vector<StoredModel> members;
  for (const Result& result : ensemble.seeds.front()) {
    const std::vector<StepId>& steps = result.planned->members;
    members.resize(std::max(members.size(), steps.size()));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::vector<Evaluated> scores = evaluations_of(workspace, steps[i]);
      if (scores.empty()) throw Error(strf("The members of '{}' have not all answered yet.", ensemble.model));
      members[i].name = std::to_string(i);
      members[i].answers[question_set_id(workspace, result.data->id)].file =
          workspace.steps() / steps[i] / scores.back().predictions;
    }
  }
  const Comparison comparison = load_comparison(workspace, split_of(workspace, ensemble), members);
  return {members.size(), ensemble_statistics(comparison, comparison.all_models(), comparison.all_rows())};
}

}  // namespace outspan
