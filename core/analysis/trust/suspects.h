#pragma once

#include <array>
#include "core/analysis/comparison.h"
#include "core/analysis/statistics/statistics.h"

namespace outspan {

// A question whose gold answer may be wrong: most of the models agree on another, and are confident of it.
struct Suspect {
  Row row = 0;
  std::size_t model = 0;  // the first that gave that answer
  std::size_t votes = 0;
  std::optional<double> confidence;  // the mean of those that state one, from 0 to 1
  bool overlaps = false;             // the answer shares a word with the gold one, so only its bounds are in doubt
};

struct Suspects {
  std::vector<Suspect> listed;  // those that share no word first; then by votes and confidence
  std::int64_t questions = 0;   // that have labels
  Interval share;
  std::array<Interval, 2> shares;  // of those that do not overlap the gold answer, and of those that do
};

inline constexpr double usual_suspect_confidence = 0.5;

// Models without probabilities count as confident only if two or more agree.
Suspects find_suspects(const Comparison& comparison, const Models& models, std::span<const Row> rows,
                       double least_confidence = usual_suspect_confidence);

}  // namespace outspan
