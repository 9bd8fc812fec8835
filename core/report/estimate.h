#pragma once

#include <string>
#include <vector>

#include "core/store/runs/runs.h"

namespace outspan {

// What starting an experiment would do, or else why it cannot start.
struct Preview {
  std::string problem;
  std::string problem_place;  // a JSON pointer

  struct Step {
    std::string title;
    bool done = false;
    double seconds = 0;
  };
  std::vector<Step> steps;
  Names base_models;     // that its steps start from, each once
  std::string device;    // that the speeds were measured on
  bool guessed = false;  // some model has never run on this machine
  double kept_bytes = 0;
  double passing_bytes = 0;  // more, while it trains
  Names warnings;

  double seconds() const;
  // The time and disk space that are still needed, a line each.
  std::string estimate(bool cluster) const;
};

Preview preview_plan(const Plan& plan, const Workspace& workspace, const Snapshot& snapshot);

// Reads the data, so it belongs in the background. Relative paths start at `folder`.
Preview preview_experiment(const Json& document, const Path& folder, const Workspace& workspace,
                           const Snapshot& snapshot);

}  // namespace outspan
