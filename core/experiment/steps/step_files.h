#pragma once

#include <optional>
#include <string>

#include "core/experiment/engine.h"
#include "core/experiment/plan/specs.h"
#include "core/experiment/steps/step_folder.h"

// The files in a step's folder, for the code that runs steps. Readers outside use step_folder.h.

namespace outspan {

Path lock_file(const Path& steps, const StepId& id);

void save_spec(const Path& steps, const StepId& id, const Json& spec);
Spec load_spec(const Path& steps, const StepId& id);

// Written last, so a step is either whole or not done.
void mark_done(const Path& steps, const StepId& id);
bool is_done(const Path& steps, const StepId& id);
// The same, for a step that another machine may have finished a moment ago.
bool is_done_elsewhere(const Path& steps, const StepId& id);

// The steps, of any plan, that read this one's folder. Weights stay while one of them may still want them.
void add_reader(const Path& steps, const StepId& id, const StepId& reader);
std::vector<StepId> readers_of(const Path& steps, const StepId& id);

// How a trial's training ended, or stands at a pause.
struct TrialEnd {
  std::int64_t kept_update = 0;
  std::string diverged;        // the message, if the loss stopped being finite
  std::vector<double> pauses;  // the shares of its updates that it was trained up to, in turn

  bool reached(double share) const { return !pauses.empty() && pauses.back() >= share; }
};

void save_trial_end(const Path& folder, const TrialEnd& end);
std::optional<TrialEnd> load_trial_end(const Path& folder);

void save_choice(const Path& steps, const StepId& id, const Choice& choice);

// The settings of a train step, or of one trial of a search.
TrainSpec trial_spec(const Path& steps, const std::string& log);

// Where a reference leads once every choice has been followed: to a pretrained model, or else to a log.
struct Origin {
  ModelRef model;   // as a step would name it; empty for a search's trial
  std::string log;  // of a trial or an average
};

Origin origin_of(const Path& steps, const ModelRef& model);

// The folder with the weights that this log made, if they have not been dropped.
std::optional<Path> weights_folder(const Path& steps, const std::string& log);

// Where dropped weights are made again, so that the first run's log stays as it was.
inline Path retrained_folder(const Path& steps, const std::string& log) {
  return steps / log / "again";
}

void drop_weights(const Path& steps, const std::string& log);

}  // namespace outspan
