#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/experiment/plan/plan.h"

// Reads what steps leave in their folders. `steps` is the workspace's steps/ folder.

namespace outspan {

enum class StepState { waiting, running, done };

// From the completion mark and the step's lock, so a step whose process died is `waiting`.
StepState step_state(const Path& steps, const StepId& id);

// The SQuAD JSON of a data, split or augment step.
Path data_file(const Path& steps, const StepId& id);

// The predictions of a predict or ensemble step.
Path answers_file(const Path& steps, const StepId& id);

// What cross-validation found, in pooled F1 over every fold's held-out questions.
struct FoldScores {
  std::int64_t questions = 0;
  double start = 0;            // of the untrained model
  std::vector<double> trials;  // of each setting; 0 if it diverged
  double gain = 0;             // of the best setting over `start`
  double error = 0;            // the gain's standard error, by passage
};

// The winner of a select or search step.
struct Choice {
  std::string log;  // of the winning trial; empty if no training beat the model that it started from
  std::int64_t update = 0;
  double score = 0;  // pooled F1 on the selection data, or minus the loss for masked LM
  std::optional<FoldScores> folds;
  std::optional<bool> averaged;  // set if the result is the mean of the winner and its folds
};

std::optional<Choice> read_choice(const Path& steps, const StepId& id);

// The Hub name or folder of the model that gave a finished predict step's answers. Nothing for a vote, or if the
// weights are no longer there.
std::optional<std::string> model_of(const Path& steps, const StepId& answers);

}  // namespace outspan
