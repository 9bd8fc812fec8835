#pragma once

#include <string>
#include <variant>
#include <vector>

#include "core/experiment/file/experiment.h"
#include "core/experiment/plan/plan.h"

// What each kind of step is asked to do. A spec is all that a step needs besides its inputs' folders.

namespace outspan {

// Weights to start from: one of a Hub name, a folder with a hash of its contents, or an earlier step.
struct ModelRef {
  std::string hub;
  std::string path;
  std::string contents;
  StepId step;
  bool operator==(const ModelRef&) const = default;
};

struct DataSpec {
  std::string name;
  std::string path;
  std::string contents;
  std::optional<DatasetOptions> options;  // if there are any
  std::optional<std::string> reading;     // DataFacts::reading
};

enum class SplitPart { share, kept, held_out };
inline Names names_of(SplitPart) {
  return {"share", "kept", "held-out"};
}

struct SplitSpec {
  StepId data;
  SplitPart part = SplitPart::share;
  double share = 1;
  std::optional<int> fold;  // if set, the held-out part is this one of 1 / share folds
};

struct AugmentSpec {
  StepId data;
  AugmentSettings settings;
  std::vector<std::string> contents;  // of translators that are folders
};

// One dataset to train on, which is one task to a meta-learner.
struct TrainingData {
  StepId data;
  std::vector<StepId> copies;
  bool originals = true;
  bool replace = false;
  std::optional<bool> shares_copies;           // `copies` were made of a whole that `data` is part of
  std::optional<std::vector<StepId>> lessons;  // predict steps in which teachers answered `data` and `copies`
};

struct Watch {
  StepId data;
  bool selects = false;
};

struct TrainSpec {
  ModelRef model;
  std::vector<TrainingData> data;
  std::vector<Watch> watch;
  TrainSettings settings;
  PredictSettings predict;
  std::string head_contents;                     // of settings.mlm_head, if that is a folder
  std::optional<std::int64_t> checkpoint_every;  // changes no result, so it is no part of the identity
};

// With it, a search trains only the one of its trials that did best on the folds, or none.
struct CrossValidation {
  std::vector<std::vector<StepId>> folds;  // for each trial, the train steps that tried its settings
  double margin = 0;                       // standard errors by which it must beat the untrained model
  std::optional<bool> average;             // the result is the mean of that trial's weights and its folds'
};

// In both kinds of choice, `start` holds the predict steps that score the untrained model on the selection data.
struct SearchSpec {
  std::vector<TrainSpec> trials;
  std::vector<StepId> start;
  std::optional<CrossValidation> validation;
};

struct SelectSpec {
  ModelRef model;
  std::vector<StepId> trials;
  std::vector<StepId> start;
};

struct PredictSpec {
  ModelRef model;
  StepId data;
  PredictSettings settings;
};

struct AverageSpec {
  std::vector<ModelRef> models;
};

struct EnsembleSpec {
  StepId data;
  std::vector<StepId> members;
  Names labels;
  Combine by = Combine::vote;
  Decoder decoder = Decoder::standard;
};

struct ProbeSpec {
  StepId data;
  Probe probe;
};

// In the order of StepKind.
using Spec = std::variant<DataSpec, SplitSpec, AugmentSpec, TrainSpec, SearchSpec, PredictSpec, SelectSpec, AverageSpec,
                          EnsembleSpec, ProbeSpec>;

inline StepKind kind_of(const Spec& spec) {
  return static_cast<StepKind>(spec.index());
}

Json spec_to_json(const Spec& spec);
Spec spec_from_json(const Json& json);

// A hash of the step's kind, version, settings and inputs' contents.
StepId step_id(const Spec& spec);

// The log of one of a search's trials.
inline std::string search_trial_log(const StepId& search, std::size_t trial) {
  return strf("{}/trial-{}", search, trial);
}

// Where a search keeps the mean of its final fit and that trial's folds.
inline std::string search_average_log(const StepId& search) {
  return search + "/average";
}

// The steps that must be done first, each once.
std::vector<StepId> needs_of(const Spec& spec);

// A hash of the files that make up a model folder.
std::string model_contents(const Path& folder);

}  // namespace outspan
