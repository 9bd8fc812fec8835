#include "core/analysis/statistics/clustered_mean.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace outspan {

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

}  // namespace outspan
