#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/comparison.h"
#include "core/base/reporter.h"
#include "core/store/runs/runs.h"

// Everyone's answers in a workspace, ready to compare. All of this may read files, so call it in the background.

namespace outspan {

// A dataset that models are evaluated on.
struct QuestionSet {
  std::string id;  // from its contents, so that runs and imports on the same questions meet
  std::string dataset;
  Path file;
  std::int64_t questions = 0;
  bool labelled = false;
  std::string language;         // see Dataset::language
  bool needs_language = false;  // it has none, and SQuAD's rules cannot score its answers
  bool operator==(const QuestionSet&) const = default;
};

// Datasets that are looked at together: an experiment's group, or the data of an import.
struct Split {
  std::string name;  // unique in the catalogue
  std::vector<QuestionSet> sets;
  bool operator==(const Split&) const = default;

  // Each name once, in order: the folds of a dataset share its name.
  Names dataset_names() const;
  // Whatever they are called, and in any order.
  bool same_questions(const Split& other) const;
};

// One model's answers to one QuestionSet.
struct StoredAnswers {
  Path file;
  std::optional<Decoder> decoder;  // unknown for an import
  StepId step;                     // for model_of(); empty for an import or a trial
  StepId data;                     // the step that holds the questions; empty for an import
  Names trials;                    // logs of the training that led to them, in order of stage
  bool operator==(const StoredAnswers&) const = default;
};

struct StoredModel {
  enum class Source { result, trial, import };

  std::string id;    // lasts as long as the workspace; becomes ComparedModel::id
  std::string name;  // "tuned (seed 2)"; list_models() in core/report tells apart those that are named alike
  Source source = Source::result;
  RunId run = 0;                                       // 0 for an import
  std::map<std::string, StoredAnswers> answers;        // by QuestionSet::id
  std::vector<std::pair<RunId, std::string>> results;  // each run and label that has these very answers
  bool operator==(const StoredModel&) const = default;

  // Whether it has answered any of the split's datasets. On the others it counts as missing.
  bool answered(const Split& split) const;
};

// The StoredModel::id of a run's model.
inline std::string result_model_id(RunId run, const std::string& label) {
  return strf("run/{}/{}", run, label);
}

struct Catalogue {
  std::vector<Split> splits;        // those that have answers first
  std::vector<StoredModel> models;  // results of runs that are not archived, then imports
  Names problems;                   // one sentence for each file that could not be read
  bool operator==(const Catalogue&) const = default;

  // These give null if there is none.
  const StoredModel* find_model(const std::string& id) const;
  // By PlannedResult::label(), or with run 0 by an import's id.
  const StoredModel* find_result(RunId run, const std::string& label) const;
  const Split* find_split(const std::string& name) const;

  // Whether any of its models has answered the split.
  bool has_answers(const Split& split) const;
};

Catalogue list_answers(const Workspace& workspace, const Snapshot& snapshot);

// A trial's answers after `update` updates (0 is where it started), as a model: "tuned lr 3e-05 at 120".
// Throws InputError if it was not evaluated then.
StoredModel trial_model(const Workspace& workspace, const Snapshot& snapshot, const std::string& log,
                        std::int64_t update);

// The id of the QuestionSet that a data step holds.
std::string question_set_id(const Workspace& workspace, const StepId& data);

// The split's datasets and the models, both in the order given. The first load of a file fills an index, which makes
// later ones fast.
Comparison load_comparison(const Workspace& workspace, const Split& split, const std::vector<StoredModel>& models,
                           const Reporter& reporter = {});

// One more model, for Comparison::add. `comparison` must have been loaded from `split`.
ComparedModel load_model(const Workspace& workspace, const Split& split, const Comparison& comparison,
                         const StoredModel& model);

// An evaluation during training. load_prediction(file, dataset, question) gives an answer of that time.
struct Moment {
  int stage = 0;  // counts from 0
  std::int64_t update = 0;
  Path file;
};

// The evaluations on the way to these answers, in order, from step 0. Empty for an import or an untrained model.
std::vector<Moment> training_history(const Workspace& workspace, const Snapshot& snapshot,
                                     const StoredAnswers& answers);

}  // namespace outspan
