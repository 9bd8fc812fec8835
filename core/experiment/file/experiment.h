#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/prediction.h"
#include "core/base/json.h"
#include "core/data/augment/augment.h"
#include "core/data/options.h"
#include "core/data/probe/probe.h"
#include "core/experiment/plan/plan.h"
#include "core/experiment/settings.h"

// An experiment file, parsed. docs/experiments.md describes the file.

namespace outspan {

class ExperimentError : public InputError {
 public:
  ExperimentError(std::string place, std::string problem)
      : InputError(place.empty() ? problem : strf("at {}: {}", place, problem)),
        place(std::move(place)),
        problem(std::move(problem)) {}

  std::string place;  // a JSON pointer: "/models/1/stages/0/lr"
  std::string problem;
};

// Part of a stage's training data.
struct DataUse {
  std::string group;
  std::string dataset;  // one of the group's; empty for all
  std::vector<AugmentSettings> augment;
  bool originals = true;
  bool replace = false;  // copies take the place of the questions that they were made from
  std::string place;
  std::optional<int> replay;  // about this many of each dataset's questions are mixed in, and none of them selects
};

// One combination of a stage's swept settings.
struct Variant {
  TrainSettings settings;
  std::string label;
};

enum class Search { grid, halving };
inline Names names_of(Search) {
  return {"grid", "halving"};
}

struct Stage {
  std::vector<DataUse> data;
  std::vector<std::uint64_t> seeds;
  std::vector<Variant> variants;
  std::map<std::string, std::vector<Variant>> dataset_variants;  // where a setting differs by dataset
  bool per_dataset = false;
  Selection selection = Selection::none;
  Names select_on;  // the groups of Selection::validation
  double carve = 0.25;
  Search search = Search::grid;
  std::optional<Names> watch;  // groups evaluated during training; by default the experiment's `evaluate`
  std::optional<std::int64_t> checkpoint_every;
  std::string place;
  int folds = 3;
  double margin = 1;  // standard errors
  Names teachers;     // earlier models' names, Hub names or folders
  Quantize teacher_quantize = Quantize::none;
  bool average_folds = false;
};

enum class Combine { vote, probability, weights };
inline Names names_of(Combine) {
  return {"vote", "probability", "weights"};
}

struct Ensemble {
  Names members;
  Combine by = Combine::vote;
};

constexpr std::string_view default_model = "distilbert/distilbert-base-uncased";

struct ModelDescription {
  std::string name;
  std::string from;  // an earlier model's name, a Hub name or a folder
  std::vector<Stage> stages;
  std::optional<Ensemble> ensemble;
  std::optional<Decoder> decoder;  // in place of the experiment's
  bool report = true;
  std::optional<Published> published;
  std::string place;
  // An entry that starts from several models makes one for each, named "written_name (start_label)".
  std::string written_name;
  std::string start_label;
};

// Behavioural tests, which each of the models takes on each dataset of the groups.
struct Probing {
  std::vector<Probe> probes;
  Names groups;
  Names models;
  bool only = false;  // the experiment makes nothing but what the tests need
};

struct Experiment {
  std::string name;
  std::string description;
  std::map<std::string, std::vector<Path>> data;          // files and folders, by group
  std::map<std::string, DatasetOptions> dataset_options;  // by "group" or "group/dataset", and "" for all
  std::map<std::string, double> hold_out;  // groups that take this share of their files' passages from the others
  Names evaluate;
  Names submit;             // groups that are answered at the end only, and get submission files; less those left empty
  Names optional_datasets;  // that a per-dataset setting may name although the data lacks them
  PredictSettings predict;
  double scale = 1;
  std::vector<ModelDescription> models;
  Probing probing;
};

// Relative paths start at `folder`. Throws ExperimentError.
Experiment parse_experiment(const Json& document, const Path& folder);

// The document with its paths made absolute, so that it can be saved anywhere.
Json with_absolute_paths(Json document, const Path& folder);

struct ExperimentFile {
  Json document;
  Path folder;
};

// A file, or a shipped recipe by name. A recipe's relative paths start at the current folder.
ExperimentFile open_experiment(const std::string& file_or_recipe);

Names recipe_names();

}  // namespace outspan
