#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/statistics/statistics.h"
#include "core/store/runs/runs.h"

// Results gathered into a paper's rows: one for each model of a run, on one split.

namespace outspan {

// Over a model's seeds.
struct SeedScores {
  Spread em;
  Spread f1;
  std::size_t seeds = 0;
};

struct ModelScores {
  RunId run = 0;
  std::string run_name;
  std::string model;
  std::string split;
  std::size_t planned_seeds = 0;
  std::vector<std::vector<Result>> seeds;  // those that have answered every dataset, each in the plan's order

  std::map<std::string, SeedScores> datasets;
  std::optional<SeedScores> pooled;  // over questions; absent until a seed has answered every dataset
  std::optional<SeedScores> macro;   // over datasets
  double train_seconds = 0;          // of all its seeds, trials and earlier stages
  Decoder decoder = Decoder::standard;
  Selection selection = Selection::none;
  double scale = 1;

  std::optional<PublishedScore> published;
  std::string source;
  Names unlike_published;  // "other data", "scale 0.1", "standard decoder"

  bool is_ensemble() const { return !seeds.empty() && !seeds.front().front().planned->members.empty(); }
};

// Of the runs that `wanted` accepts, in order. Questions without labels have no scores, and so no row.
std::vector<ModelScores> model_scores(const Snapshot& snapshot, const std::function<bool(const Run&)>& wanted);

// These two read the answers, so the window calls them in the background.

// The mean over its seeds, minus the reference's. Nothing unless both have answered the same questions.
std::optional<Difference> difference_from(const Workspace& workspace, const ModelScores& reference,
                                          const ModelScores& model);

struct EnsembleReport {
  std::size_t members = 0;
  EnsembleStatistics statistics;
};

EnsembleReport ensemble_report(const Workspace& workspace, const ModelScores& ensemble);

}  // namespace outspan
