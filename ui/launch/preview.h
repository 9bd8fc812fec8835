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
  std::string device;    // that the speeds were measured on
  bool guessed = false;  // some model has never run on this machine
  double kept_bytes = 0;
  double passing_bytes = 0;  // more, while it trains
  Names warnings;

  double seconds() const;
};

// Reads the data, so it belongs in the background. Relative paths start at `folder`.
Preview preview_experiment(const Json& document, const Path& folder, const Workspace& workspace,
                           const Snapshot& snapshot);

// The `outspan run` command that does the same, quoted for a shell.
std::string run_command(const Path& file, const Workspace& workspace, const Placement& placement);

}  // namespace outspan
