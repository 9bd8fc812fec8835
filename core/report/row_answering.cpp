#include "core/report/row_answering.h"

#include <algorithm>

namespace outspan {
namespace {

// on_dataset narrows a row's split, but not its seeds.
std::map<std::string, Evaluated> by_dataset(const ModelScores& row, const std::vector<Result>& seed) {
  std::map<std::string, Evaluated> evaluations;
  for (const Result& result : seed) {
    const std::string& dataset = result.data->dataset;
    const bool in_split = std::ranges::count(row.split.sets, dataset, &QuestionSet::dataset) > 0;
    if (in_split || row.datasets.contains(dataset)) evaluations[dataset] = result.score;
  }
  return evaluations;
}

std::optional<SeedScores> part_scores(const ModelScores& row, std::optional<PartScores> Evaluated::* part) {
  std::vector<double> em;
  std::vector<double> f1;
  for (const std::vector<Result>& seed : row.seeds) {
    std::vector<Evaluated> evaluations;
    for (const auto& [dataset, evaluation] : by_dataset(row, seed)) evaluations.push_back(evaluation);
    const std::optional<PartScores> scores = pooled(evaluations).*part;
    if (!scores || scores->questions == 0) return std::nullopt;
    em.push_back(scores->em);
    f1.push_back(scores->f1);
  }
  if (em.empty()) return std::nullopt;
  return SeedScores{spread_of(em), spread_of(f1), em.size()};
}

// All seeds answer alike.
std::map<std::string, AnswerRules> known_rules(const ModelScores& row) {
  std::map<std::string, AnswerRules> rules;
  if (row.seeds.empty()) return rules;
  for (const auto& [dataset, evaluation] : by_dataset(row, row.seeds.front())) {
    if (evaluation.rules) rules[dataset] = *evaluation.rules;
  }
  return rules;
}

}  // namespace

std::optional<SeedScores> answerable_scores(const ModelScores& row) {
  return part_scores(row, &Evaluated::answerable);
}

std::optional<SeedScores> unanswerable_scores(const ModelScores& row) {
  return part_scores(row, &Evaluated::unanswerable);
}

Names unusual_rules(const ModelScores& row) {
  const std::map<std::string, AnswerRules> known = known_rules(row);
  Names abstaining;
  AnswerRules widest;
  for (const auto& [dataset, rules] : known) {
    if (rules.may_abstain || abstaining.empty()) widest = rules;
    if (rules.may_abstain) abstaining.push_back(dataset);
  }
  Names texts;
  if (!abstaining.empty()) {
    texts.push_back(abstaining.size() == known.size() ? "may abstain" : "may abstain on " + join(abstaining, "and"));
  }
  if (widest.no_answer_threshold != 0) texts.push_back(strf("threshold {:g}", widest.no_answer_threshold));
  if (widest.max_answer_tokens != usual_answer_tokens)
    texts.push_back(strf("up to {} tokens", widest.max_answer_tokens));
  if (widest.readings > 1) texts.push_back(strf("{} readings", widest.readings));
  return texts;
}

bool rules_differ(const ModelScores& a, const ModelScores& b) {
  const std::map<std::string, AnswerRules> others = known_rules(b);
  return std::ranges::any_of(known_rules(a), [&](const auto& own) {
    return others.contains(own.first) && others.at(own.first) != own.second;
  });
}

}  // namespace outspan
