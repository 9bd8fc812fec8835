#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/experiment/settings.h"

// What an experiment expands to, as its readers see it. Scores and answers are found through logs: a log is a folder
// below the workspace's steps/ that holds events.jsonl, such as "1f3a…" or "1f3a…/trial-2".

namespace outspan {

using StepId = std::string;  // also the name of its folder and of its log

enum class StepKind { data, split, augment, train, search, predict, select, average, ensemble, probe };
inline Names names_of(StepKind) {
  return {"data", "split", "augment", "train", "search", "predict", "select", "average", "ensemble", "probe"};
}

struct PlannedStep {
  StepId id;
  StepKind kind = StepKind::data;
  std::string title;  // "Train tuned on race (lr 3e-05)"
  std::vector<StepId> needs;
  // Rough sizes, for estimates of time and disk.
  std::int64_t train_tokens = 0;
  std::int64_t predict_tokens = 0;
  int models_kept = 0;
  std::string base_model;  // the Hub name or folder that its weights descend from
};

// Which questions chose a model's settings and stopping step. `validation` is a group other than the result's own.
enum class Selection { none, carved, cross_validation, validation, reported };
inline Names names_of(Selection) {
  return {"none", "carved", "cross-validation", "validation", "reported"};
}

// Questions that are evaluated on. data_file(steps, id) holds them.
struct PlannedData {
  StepId id;
  std::string dataset;  // "race"
  std::string split;    // its group in the experiment file: "ood_val"
  bool carved = false;  // cut from training data to select on; never reported
};

// One training run, and so one curve for each dataset that it is evaluated on.
struct Trial {
  std::string log;
  std::string model;
  int stage = 0;
  std::string tuned_on;  // the dataset, in a per-dataset stage
  std::string label;     // the swept settings but the seed: "lr 3e-05"; empty outside a sweep
  TrainSettings settings;
  std::vector<StepId> start;  // predict steps whose evaluations are this trial's step 0
  StepId selector;            // read_choice() of this step says which trial and update won; empty if none selects
  std::optional<int> fold;    // from 0, in a trial that only cross-validates its settings
};

// A model's final answers on one dataset: the one evaluation in the log `answers`.
struct PlannedResult {
  std::string model;                  // as named in the experiment
  std::optional<std::uint64_t> seed;  // only if the model has several
  StepId data;
  StepId answers;
  Selection selection = Selection::none;
  std::vector<std::string> trials;  // logs of the training that led to it, in order of stage
  std::vector<StepId> members;      // an ensemble's members' `answers`

  // Unique among the results on a dataset: "tuned" or "tuned (seed 2)".
  std::string label() const { return seed ? strf("{} (seed {})", model, *seed) : model; }
};

// A model's answers to one dataset, before and after a behavioural test edited it.
struct PlannedProbe {
  std::string model;  // as PlannedResult::label() gives it
  std::string test;
  PlannedData data;
  StepId before;  // the log of its answers to `data`, as in PlannedResult::answers
  StepId edited;  // the probe step
  StepId after;   // the log of its answers to those questions
};

struct PublishedScore {
  double em = 0;
  double f1 = 0;
};

// Held-out masked-LM loss, before and after a model's pretraining stage.
struct PublishedLoss {
  std::string source;
  Names on;  // the groups, or "group/dataset", that it pools
  double before = 0;
  double after = 0;
};

struct Published {
  std::string source;                            // "Paper 1, Table 3"
  std::map<std::string, PublishedScore> scores;  // pooled, by split
  std::optional<PublishedLoss> pretraining;
};

// The data whose answers make up a submission file, by group.
using Submissions = std::map<std::string, std::vector<StepId>>;

struct Plan {
  std::string name;
  double scale = 1;                // below 1, only that share of each large dataset was trained or evaluated on
  bool course_data = false;        // trains on as many questions as the course's files hold, as published scores did
  std::vector<PlannedStep> steps;  // each after those it needs
  std::vector<PlannedData> data;
  std::vector<Trial> trials;
  std::vector<PlannedResult> results;
  std::map<std::string, Published> published;       // by model
  std::optional<Submissions> submit;                // absent if there are none
  std::optional<std::vector<PlannedProbe>> probes;  // absent if there are none
  std::map<StepId, Json> specs;                     // what each step's step.json holds; not kept by save_plan
};

void save_plan(const Plan& plan, const Path& file);
Plan load_plan(const Path& file);

}  // namespace outspan
