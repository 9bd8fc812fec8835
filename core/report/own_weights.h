#pragma once

#include "core/report/report.h"

namespace outspan {

// One set of weights, and a result that they gave.
struct OwnWeights {
  std::string name;  // "tuned (seed 2) for race"
  Result result;
};

// A row stands for several if it has seeds, or weights for each dataset. A vote and an import have none.
std::vector<OwnWeights> own_weights(const Report& report, const ModelScores& row);

}  // namespace outspan
