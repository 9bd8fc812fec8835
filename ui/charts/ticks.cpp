#include "ui/charts/ticks.h"

#include <algorithm>
#include <cmath>

#include "ui/common/numbers.h"

namespace outspan {

std::vector<Tick> linear_ticks(Extent range, double room, double least_interval) {
  const double least = std::max(range.size() / std::clamp(room, 3.0, 8.0), least_interval);
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double interval = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  std::vector<Tick> ticks;
  for (auto i = std::llround(std::ceil(range.low / interval)); static_cast<double>(i) * interval <= range.high; ++i) {
    ticks.push_back({static_cast<double>(i) * interval, number_text(static_cast<double>(i) * interval, 9)});
  }
  return ticks;
}

std::vector<Tick> log_ticks(Extent range, double room) {
  const int stride = std::max(1, static_cast<int>(std::ceil(range.size() / std::max(room, 2.0))));
  const std::vector<int> multiples = 6 * range.size() <= room   ? std::vector{1, 2, 3, 5}
                                     : 2 * range.size() <= room ? std::vector{1, 3}
                                                                : std::vector{1};
  std::vector<Tick> ticks;
  for (int power = static_cast<int>(std::floor(range.low)); power <= range.high; power += stride) {
    for (const int multiple : multiples) {
      const double value = power + std::log10(multiple);
      if (range.low <= value && value <= range.high) ticks.push_back({value, number_text(std::pow(10, value))});
    }
  }
  return ticks;
}

}  // namespace outspan
