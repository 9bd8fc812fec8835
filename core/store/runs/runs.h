#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/executors/slurm.h"
#include "core/experiment/plan/plan.h"
#include "core/experiment/steps/events.h"
#include "core/store/workspace.h"

// A workspace's runs and results at one moment. monitor.h takes such snapshots.

namespace outspan {

enum class Executor { local, slurm };
inline Names names_of(Executor) {
  return {"local", "slurm"};
}

// Where a run's steps are carried out.
struct Placement {
  Executor executor = Executor::local;
  std::string device = "auto";
  SlurmOptions slurm;
};

enum class RunState { queued, running, stopping, stopped, failed, done };
inline Names names_of(RunState) {
  return {"queued", "running", "stopping", "stopped", "failed", "done"};
}

enum class StepStatus { waiting, running, failed, done };
inline Names names_of(StepStatus) {
  return {"waiting", "running", "failed", "done"};
}

struct StepProgress {
  StepStatus status = StepStatus::waiting;
  double share = 0;  // that is done, from 0 to 1
  double seconds = 0;
  std::string device;
  std::string failure;
  double tokens_per_s = 0;  // of its latest updates
  std::string activity;     // this and the rest only while it runs
  std::int64_t memory = 0;
  std::optional<double> seconds_left;
  bool operator==(const StepProgress&) const = default;
};

struct Run {
  RunId id = 0;
  std::string name;
  std::int64_t created = 0;  // seconds since 1970
  bool archived = false;
  Executor executor = Executor::local;
  std::shared_ptr<const Plan> plan;  // never null; empty if plan.json is damaged
  RunState state = RunState::stopped;
  std::int64_t position = 0;  // queued runs start in this order
  std::string failure;        // cause and remedy, if it failed
  bool ran_here = false;      // on this machine, so that its speed is a guide

  std::vector<StepProgress> steps;  // one for each of the plan's
  double share = 0;                 // of its work that is done
  std::optional<double> seconds_left;

  bool alive() const { return state == RunState::running || state == RunState::stopping; }
  bool operator==(const Run&) const = default;
};

// A model's finished answers on one dataset. The pointers lead into `plan`.
struct Result {
  RunId run = 0;
  std::shared_ptr<const Plan> plan;
  const PlannedResult* planned = nullptr;
  const PlannedData* data = nullptr;
  Evaluated score;                    // without em and f1 if the questions have no labels
  std::map<StepId, double> training;  // the seconds of each training step that led to it

  Path questions_file(const Workspace& workspace) const;
  Path predictions_file(const Workspace& workspace) const;
};

struct Snapshot {
  std::vector<Run> runs;        // oldest first, archived ones included
  std::vector<Result> results;  // by run, then in the plan's order
  std::string problem;          // why the index is behind, such as a full disk; usually empty

  // Each rises when that part changes.
  std::uint64_t runs_version = 0;     // anything about any run, progress included
  std::uint64_t results_version = 0;  // which runs and results there are, their names and whether they are archived
  std::uint64_t curves_version = 0;   // updates and evaluations

  const Run* find(RunId run) const;
};

// Real tokens a second, as this machine's latest runs of a model reached them.
struct MeasuredSpeed {
  std::string device;
  std::optional<double> train_tokens_per_s;
  std::optional<double> predict_tokens_per_s;
};

// `base_model` is as in PlannedStep.
MeasuredSpeed measured_speed(const Snapshot& snapshot, const std::string& base_model);

}  // namespace outspan
