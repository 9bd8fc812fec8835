#include "core/report/own_weights.h"

#include <algorithm>
#include <ranges>

namespace outspan {

std::vector<OwnWeights> own_weights(const Report& report, const ModelScores& row) {
  std::vector<OwnWeights> all;
  if (row.is_ensemble()) return all;
  for (const std::vector<Result>& seed : row.seeds) {
    const auto trained_alike = [&](const Result& result) { return result.training == seed.front().training; };
    const bool shared = std::ranges::all_of(seed, trained_alike);
    for (const Result& result : seed | std::views::take(shared ? 1 : seed.size())) {
      const std::string label = report.names.label(result.run, *result.planned);
      all.push_back({shared ? label : label + " for " + result.data->dataset, result});
    }
  }
  return all;
}

}  // namespace outspan
