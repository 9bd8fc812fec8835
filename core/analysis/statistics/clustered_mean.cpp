#include "core/analysis/statistics/clustered_mean.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace outspan {
namespace {

constexpr double normal_975 = 1.959964;

}  // namespace

void ClusteredMean::add(std::uint64_t passage_key, double value) {
  for (Sum* sum : {&all_, &by_passage_[passage_key]}) {
    sum->sum += value;
    ++sum->count;
  }
  squares_ += value * value;
}

double ClusteredMean::error() const {
  if (all_.count < 2) return std::numeric_limits<double>::infinity();
  const auto count = static_cast<double>(all_.count);
  const double independent = (squares_ - all_.sum * mean()) / (count - 1) / count;
  double residuals = 0;
  for (const auto& [key, passage] : by_passage_)
    residuals += std::pow(passage.sum - static_cast<double>(passage.count) * mean(), 2);
  const auto clusters = static_cast<double>(passages());
  const double clustered = clusters > 1 ? residuals / (count * count) * clusters / (clusters - 1) : 0;
  return std::sqrt(std::max({independent, clustered, 0.0}));
}

Interval ClusteredMean::interval() const {
  const double reach = std::min(100.0, normal_975 * error());
  return {mean(), mean() - reach, mean() + reach};
}

Interval ClusteredMean::share() const {
  if (all_.count == 0) return {0, 0, 100};
  const double p = mean();
  const bool varies = p > 0 && p < 1;
  const double count = varies ? p * (1 - p) / std::pow(error(), 2) : static_cast<double>(passages());
  const double pull = normal_975 * normal_975 / count;
  const double middle = (p + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * p * (1 - p) + pull * pull / 4) / (1 + pull);
  return {100 * p, 100 * std::clamp(middle - reach, 0.0, p), 100 * std::clamp(middle + reach, p, 1.0)};
}

}  // namespace outspan
