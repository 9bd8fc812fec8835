#pragma once

#include <cstddef>
#include <vector>

namespace outspan {

// In one round of successive halving, the best `trials` train until they have done `share` of their updates.
struct Rung {
  std::size_t trials = 0;
  double share = 0;
};

// Rounds for three trials or more. The last trains one trial to its end, and all together cost at most half of the
// grid.
std::vector<Rung> halving_rungs(std::size_t trials);

}  // namespace outspan
