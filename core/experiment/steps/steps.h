#pragma once

#include <optional>

#include "core/experiment/engine.h"
#include "core/experiment/plan/specs.h"
#include "core/experiment/steps/step_folder.h"

// What each kind of step does. To add a kind, add its spec and an overload of `execute`.

namespace outspan {

struct StepContext {
  Path steps;
  StepId id;
  Engine& engine;
  const Reporter& reporter;

  Path folder() const { return steps / id; }
};

void execute(const DataSpec& spec, const StepContext& context);
void execute(const SplitSpec& spec, const StepContext& context);
void execute(const AugmentSpec& spec, const StepContext& context);
void execute(const TrainSpec& spec, const StepContext& context);
void execute(const SearchSpec& spec, const StepContext& context);
void execute(const PredictSpec& spec, const StepContext& context);
void execute(const SelectSpec& spec, const StepContext& context);
void execute(const AverageSpec& spec, const StepContext& context);
void execute(const EnsembleSpec& spec, const StepContext& context);
void execute(const ProbeSpec& spec, const StepContext& context);

// A data step's work, which needs no engine.
void copy_data_in(const DataSpec& spec, const Path& steps, const StepId& id, const Reporter& reporter);

// The output of a data, split or augment step, under its dataset's name.
Dataset load_questions(const Path& steps, const StepId& id);

// Adds one dataset to the job: the originals that are kept, their copies, and what teachers answered to them.
void add_training_data(TrainJob& job, const TrainingData& data, const Path& steps);

// The Hub name or folder to give the engine. Weights that a sweep dropped are trained again.
std::string usable_model(const ModelRef& model, const StepContext& context);

// Writes the mean of the models' weights to the folder.
void average_into(const AverageSpec& spec, const Path& folder, const StepContext& context);

// How the settings of a search did on its folds. The best are the first that have the highest score.
FoldScores score_folds(const SearchSpec& spec, const Path& steps);

// Trains the trial in `log` up to a share of its updates, and records how that ended.
void train_trial(const TrainSpec& spec, const std::string& log, double share, const StepContext& context);

}  // namespace outspan
