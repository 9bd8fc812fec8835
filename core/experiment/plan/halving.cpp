#include "core/experiment/plan/halving.h"

#include <algorithm>
#include <cmath>

namespace outspan {

// Jamieson and Talwalkar (2016): each round keeps the better half and doubles its training.
std::vector<Rung> halving_rungs(std::size_t trials) {
  std::vector<Rung> rungs{{trials, 0}};
  while (rungs.back().trials > 1) rungs.push_back({(rungs.back().trials + 1) / 2, 0});
  double losers_cost = 0;
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    rungs[i].share = std::ldexp(1.0, static_cast<int>(i + 1) - static_cast<int>(rungs.size()));
    if (i > 0) losers_cost += static_cast<double>(rungs[i - 1].trials - rungs[i].trials) * rungs[i - 1].share;
  }
  // With few trials the winner alone takes much of the budget, so the early rounds shorten to fit.
  const double fit = std::min(1.0, (static_cast<double>(trials) / 2 - 1) / losers_cost);
  for (std::size_t i = 0; i + 1 < rungs.size(); ++i) rungs[i].share *= fit;
  return rungs;
}

}  // namespace outspan
