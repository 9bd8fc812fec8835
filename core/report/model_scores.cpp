#include "core/report/model_scores.h"

#include <algorithm>

#include "core/report/row_answering.h"
#include "core/store/runs/curves.h"

namespace outspan {
namespace {

struct Samples {
  std::vector<double> em;
  std::vector<double> f1;

  void add(const Evaluated& score) {
    em.push_back(*score.em);
    f1.push_back(*score.f1);
  }
  SeedScores summary() const { return {spread_of(em), spread_of(f1), em.size()}; }
};

Evaluated macro_mean(std::vector<Evaluated> datasets) {
  for (Evaluated& dataset : datasets) dataset.questions = 1;
  return pooled(datasets);
}

// The row must know its training data.
std::set<std::string> learnt_data(const ModelScores& row) {
  std::set<std::string> keys = row.training_data.value();
  for (const std::string& key : row.unlearnt_data) keys.erase(key);
  return keys;
}

bool decoders_differ(const ModelScores& a, const ModelScores& b) {
  return a.decoder && b.decoder && a.decoder != b.decoder;
}

}  // namespace

Names ModelScores::warnings_on(const std::string& dataset) const {
  Names texts;
  for (const ModelWarning& warning : warnings) {
    if (warning.concerns(dataset)) texts.push_back(warning.text);
  }
  return texts;
}

bool ModelScores::spoiled_on(const std::string& dataset) const {
  return std::ranges::any_of(warnings, [&](const ModelWarning& one) { return one.spoils && one.concerns(dataset); });
}

void ModelScores::warn(ModelWarning warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
}

void set_scores(ModelScores& row, const std::vector<ScoredSeed>& seeds) {
  std::map<std::string, Samples> by_dataset;
  Samples whole;
  Samples macro;
  for (const ScoredSeed& seed : seeds) {
    for (const Evaluated& score : seed.datasets) {
      by_dataset[score.dataset].add(score);
      row.labelled_questions[score.dataset] = score.questions;
    }
    if (!seed.complete || seed.datasets.empty()) continue;
    whole.add(pooled(seed.datasets));
    macro.add(macro_mean(seed.datasets));
  }
  for (const auto& [dataset, samples] : by_dataset) row.datasets[dataset] = samples.summary();
  if (whole.em.empty()) return;
  row.pooled = whole.summary();
  row.macro = macro.summary();
}

ModelScores on_dataset(ModelScores row, const std::string& dataset) {
  // A published score pools the whole split.
  if (row.split.sets.size() > 1) {
    row.published.reset();
    row.unlike_published.clear();
  }
  std::erase_if(row.split.sets, [&](const QuestionSet& set) { return set.dataset != dataset; });
  std::erase_if(row.datasets, [&](const auto& named) { return named.first != dataset; });
  std::erase_if(row.warnings, [&](const ModelWarning& warning) { return !warning.concerns(dataset); });
  if (row.pooled) row.pooled = row.macro = row.datasets.at(dataset);
  row.unlabelled_answers = 0;
  return row;
}

std::string difference_obstacle(const ModelScores& reference, const ModelScores& model) {
  if (decoders_differ(reference, model)) {
    return "These two have different decoders, and no method should be credited with a decoder's gain.";
  }
  const bool same_questions = reference.pooled && model.pooled && reference.split.same_questions(model.split);
  return same_questions ? "" : "These two have not answered the same labelled questions.";
}

std::string difference_warning(const ModelScores& reference, const ModelScores& model) {
  const auto confounded = [](const std::string& cause) {
    return cause + ", so their difference does not measure a method.";
  };
  if (decoders_differ(reference, model)) {
    return confounded(strf("{} and {} have different decoders", reference.name, model.name));
  }
  if (rules_differ(reference, model)) {
    return confounded(strf("{} and {} differ in how long an answer may be, when to abstain or how often they read",
                           reference.name, model.name));
  }
  // Given the same data, it is a method's own doing if it learns nothing from it.
  if (!reference.training_data || !model.training_data || reference.training_data == model.training_data) return "";
  const std::set<std::string> first = learnt_data(reference);
  const std::set<std::string> second = learnt_data(model);
  if (first == second) return "";
  const std::string cause = strf("{} and {} were trained on different data", reference.name, model.name);
  if (!first.empty() && !second.empty()) return confounded(cause);
  const ModelScores& tuned = second.empty() ? reference : model;
  return confounded(strf("{} (only {} was fine-tuned)", cause, tuned.name));
}

Names comparison_warnings(const std::vector<const ModelScores*>& models) {
  std::map<std::set<std::string>, std::set<std::string>> by_data;
  std::set<std::set<std::string>> given_data;
  std::set<Decoder> decoders;
  std::set<std::string> spoiled;  // seeds of one model share a row
  for (const ModelScores* model : models) {
    if (model->training_data) {
      given_data.insert(*model->training_data);
      by_data[learnt_data(*model)].insert(model->name);
    }
    if (model->decoder) decoders.insert(*model->decoder);
    // One for each model is enough to say that its scores mislead. Its card has the rest.
    const auto warning = std::ranges::find_if(model->warnings, &ModelWarning::spoils);
    if (warning != model->warnings.end()) spoiled.insert(model->name + ": " + warning->text);
  }
  Names warnings;
  if (given_data.size() > 1 && by_data.size() > 1) {
    std::string groups;
    for (const auto& [data, names] : by_data) {
      groups += strf("{}{}{}", groups.empty() ? "" : "; against ", join({names.begin(), names.end()}, "and"),
                     data.empty() ? " (untuned)" : "");
    }
    warnings.push_back(strf("Trained on different data, so these differences do not measure a method: {}.", groups));
  }
  if (decoders.size() > 1) warnings.emplace_back("These models have different decoders, which alone moves scores.");
  warnings.insert(warnings.end(), spoiled.begin(), spoiled.end());
  return warnings;
}

std::optional<Difference> difference_from(const Workspace& workspace, const ModelScores& reference,
                                          const ModelScores& model) {
  if (!difference_obstacle(reference, model).empty()) return std::nullopt;
  std::vector<StoredModel> both = reference.answers;
  both.insert(both.end(), model.answers.begin(), model.answers.end());
  const Comparison comparison = load_comparison(workspace, model.split, both);
  const Models all = comparison.all_models();
  const auto border = all.begin() + std::ssize(reference.answers);
  return paired_difference(comparison, Models(all.begin(), border), Models(border, all.end()), comparison.all_rows());
}

EnsembleReport ensemble_report(const Workspace& workspace, const ModelScores& ensemble) {
  std::vector<StoredModel> members;
  for (const Result& result : ensemble.seeds.front()) {
    const std::vector<StepId>& steps = result.planned->members;
    members.resize(std::max(members.size(), steps.size()));
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::vector<Evaluated> scores = evaluations_of(workspace, steps[i]);
      if (scores.empty()) throw Error(strf("The members of '{}' have not all answered yet.", ensemble.name));
      members[i].name = std::to_string(i);
      members[i].answers[question_set_id(workspace, result.data->id)].file =
          workspace.steps() / steps[i] / scores.back().predictions;
    }
  }
  const Comparison comparison = load_comparison(workspace, ensemble.split, members);
  return {members.size(), ensemble_statistics(comparison, comparison.all_models(), comparison.all_rows())};
}

}  // namespace outspan
