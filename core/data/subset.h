#pragma once

#include <cstdint>
#include <vector>

#include "core/data/dataset.h"

// Parts of a dataset, chosen by passage. Passages with equal text stay together, and name and order are kept.

namespace outspan {

// For each passage, the index of the first one with the same text.
std::vector<std::uint32_t> first_equal_passages(const Dataset& dataset);

// The questions marked in `keep`, and the passages that they use.
Dataset keep_questions(const Dataset& dataset, const std::vector<bool>& keep);

// A seeded `share` of the passages that have questions (at least one). With one seed, a larger share holds a smaller.
Dataset take_share(const Dataset& dataset, double share, std::uint64_t seed);

struct Carved {
  Dataset kept;
  Dataset held_out;
};

// Holds out a share. Both parts have questions if there are two distinct passages; else all is kept.
Carved carve(const Dataset& dataset, double share, std::uint64_t seed);

// Holds out one of `folds` parts, counted from 0, that have about equally many questions and cover the dataset.
// With fewer passages than folds, it deals out single questions.
Carved carve_fold(const Dataset& dataset, int fold, int folds, std::uint64_t seed);

}  // namespace outspan
