#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/analysis/statistics/statistics.h"
#include "core/store/answers/answers.h"

// Results as a paper's rows: one for each model of a run, and for each import, on one split. report.h makes them.

namespace outspan {

// Over a model's seeds.
struct SeedScores {
  Spread em;
  Spread f1;
  std::size_t seeds = 0;
};

// What a reader must know beside a score.
struct ModelWarning {
  std::string text;     // a sentence
  std::string dataset;  // empty if it concerns them all
  bool spoils = false;  // the score does not measure the model, so it is never the best

  bool concerns(const std::string& other) const { return dataset.empty() || other.empty() || dataset == other; }
  bool operator==(const ModelWarning&) const = default;
};

struct ModelScores {
  std::string id;  // the same on each split, and lasts as long as the workspace
  RunId run = 0;   // 0 for an import
  std::string run_name;
  std::string model;  // as its experiment or import calls it
  std::string name;   // this and the letter are from ModelNames
  std::string letter;

  Split split;
  std::size_t planned_seeds = 1;
  std::vector<StoredModel> answers;        // of each seed that has answered every dataset
  std::vector<std::vector<Result>> seeds;  // the same seeds' results, in the plan's order; none for an import

  std::map<std::string, SeedScores> datasets;  // those that have labels
  std::optional<SeedScores> pooled;            // over questions; absent until a seed has answered every dataset
  std::optional<SeedScores> macro;             // over datasets
  std::map<std::string, std::int64_t> labelled_questions;  // by dataset
  std::int64_t unlabelled_answers = 0;                     // to datasets without labels, by one seed

  double train_seconds = 0;        // of all its seeds, trials and earlier stages
  std::optional<Decoder> decoder;  // unknown for an import
  Selection selection = Selection::none;
  double scale = 1;
  std::optional<std::set<std::string>> training_data;  // a key for each dataset; absent if they are not known
  std::set<std::string> unlearnt_data;                 // those on which selection kept no training
  std::vector<ModelWarning> warnings;

  std::optional<PublishedScore> published;
  std::string source;
  Names unlike_published;          // "other questions", "scale 0.1", "standard decoder"
  std::string pretraining_losses;  // ours beside the published ones; empty if none were published

  bool is_import() const { return run == 0; }
  bool is_ensemble() const { return !seeds.empty() && !seeds.front().front().planned->members.empty(); }
  // An empty name stands for all datasets.
  Names warnings_on(const std::string& dataset = "") const;
  bool spoiled_on(const std::string& dataset = "") const;
  void warn(ModelWarning warning);
};

struct ScoredSeed {
  std::vector<Evaluated> datasets;  // those that have labels
  bool complete = true;             // it has answered every dataset
};

// Sets the row's scores by dataset, pooled and macro.
void set_scores(ModelScores& row, const std::vector<ScoredSeed>& seeds);

// The row as if its split had only this dataset, which it must have scores on.
ModelScores on_dataset(ModelScores row, const std::string& dataset);

// Why the two must not be subtracted, as a sentence; empty if they may be.
std::string difference_obstacle(const ModelScores& reference, const ModelScores& model);

// Why their difference is not due to the method alone, as a sentence; empty if nothing is known to confound it.
std::string difference_warning(const ModelScores& reference, const ModelScores& model);

// For models that are shown side by side: whatever confounds their differences or spoils a score, in few sentences.
Names comparison_warnings(const std::vector<const ModelScores*>& models);

// These two read the answers, so the window calls them in the background.

// The mean over its seeds, minus the reference's. Nothing if there is an obstacle.
std::optional<Difference> difference_from(const Workspace& workspace, const ModelScores& reference,
                                          const ModelScores& model);

struct EnsembleReport {
  std::size_t members = 0;
  EnsembleStatistics statistics;
};

EnsembleReport ensemble_report(const Workspace& workspace, const ModelScores& ensemble);

}  // namespace outspan
