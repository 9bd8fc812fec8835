#pragma once

#include <span>

#include "core/report/model_scores.h"

// Which row is set against which.

namespace outspan {

// It points into a Report, which must outlive it.
struct ScoreLine {
  const ModelScores* scores = nullptr;
  const ModelScores* reference = nullptr;  // null if no difference is wanted; the reference itself points to itself
  std::optional<Difference> difference;    // once it has been worked out

  // Whether it has, or will have, a difference.
  bool compared() const { return reference && reference != scores && difference_obstacle(*reference, *scores).empty(); }
  // Empty if its difference needs none.
  std::string warning() const { return compared() ? difference_warning(*reference, *scores) : ""; }
};

// Sets each against the first of its own run, split and decoder. Imports count as one run.
void refer_to_first(std::span<ScoreLine> lines);

// Sets against the model of this name all that share its split and decoder. Of several that their experiments call so,
// a row takes its own run's. Throws InputError if there is none.
void refer_to_named(std::span<ScoreLine> lines, const std::string& name);

// Runs that share a model have a line each for its answers. This keeps the first, unless a later one says more.
void drop_repeats(std::vector<ScoreLine>& lines);

// Those that are still missing. It reads the answers.
void work_out_differences(const Workspace& workspace, std::span<ScoreLine> lines);

}  // namespace outspan
