#pragma once

#include <vector>

#include "ui/charts/figure.h"

namespace outspan {

struct Tick {
  double value = 0;
  QString label;
};

// Multiples of 1, 2 or 5 times a power of ten. `room` is how many labels fit.
std::vector<Tick> linear_ticks(Extent range, double room, double least_interval = 0);

// For an axis of base-10 logarithms: powers of ten, and multiples of them where there is room.
std::vector<Tick> log_ticks(Extent range, double room);

}  // namespace outspan
