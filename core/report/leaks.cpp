#include "core/report/leaks.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/report/step_specs.h"

namespace outspan {

Leak leak_into(const QuestionKeys& scored, std::span<const QuestionKeys* const> trained) {
  const auto count = [&](std::vector<std::uint64_t> QuestionKeys::* list) {
    return static_cast<std::size_t>(std::ranges::count_if(scored.*list, [&](std::uint64_t key) {
      return std::ranges::any_of(trained,
                                 [&](const auto* keys) { return std::ranges::binary_search(keys->*list, key); });
    }));
  };
  return {count(&QuestionKeys::questions), count(&QuestionKeys::passages)};
}

Names planned_leaks(const Plan& plan) {
  StepSpecs specs(plan);
  std::set<std::string> groups;
  for (const PlannedResult& result : plan.results) {
    const DataOrigin origin = specs.origin(result.data);
    if (origin.kept < 1) continue;  // it is held out of its file
    const std::string& scored = origin.file.contents;
    for (const StepId& step : specs.training_data(result.trials, /*with_labels=*/true)) {
      if (specs.origin(step).file.contents != scored) continue;
      groups.insert(std::ranges::find(plan.data, result.data, &PlannedData::id)->split);
    }
  }
  Names warnings;
  for (const std::string& group : groups) {
    warnings.push_back(strf("{} is both trained and evaluated on, which flatters its scores.", group));
  }
  return warnings;
}

SharedPassages shared_passages(std::span<const DatasetInRole> datasets) {
  SharedPassages shared{.counts = std::vector<std::size_t>(datasets.size())};
  std::unordered_map<std::string_view, std::vector<std::size_t>> holders;
  for (std::size_t index = 0; index < datasets.size(); ++index) {
    if (!datasets[index].dataset) continue;
    const Dataset& dataset = *datasets[index].dataset;
    std::unordered_set<std::uint32_t> seen;
    for (std::size_t question = 0; question < dataset.questions.size(); ++question) {
      const std::string& text = dataset.passage_of(dataset.questions[question]);
      if (text.empty() || !seen.insert(dataset.questions[question].passage).second) continue;
      std::vector<std::size_t>& earlier = holders[text];
      if (!earlier.empty() && earlier.back() == index) continue;
      for (const std::size_t other : earlier) {
        if (datasets[other].role != datasets[index].role) shared.pairs.push_back({other, index, question});
      }
      earlier.push_back(index);
    }
  }
  for (const auto& [text, indices] : holders) {
    const std::string& role = datasets[indices.front()].role;
    if (std::ranges::all_of(indices, [&](std::size_t index) { return datasets[index].role == role; })) continue;
    for (const std::size_t index : indices) ++shared.counts[index];
  }
  return shared;
}

}  // namespace outspan
