#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/experiment/plan/specs.h"

namespace outspan {

// Where a data or split step's questions came from.
struct DataOrigin {
  StepId given;  // the step that holds them before any were held out to select on
  StepId whole;  // the step that holds the whole file
  DataSpec file;
  double scale = 1;  // the share of the file that `given` holds
  double kept = 1;   // the share of `given` that is left to train on
};

// What steps were asked to do. A step whose spec cannot be read is unknown, which costs a report details but no score.
class StepSpecs {
 public:
  explicit StepSpecs(Path steps) : steps_(std::move(steps)) {}
  // Of a plan that has not been added to a workspace.
  explicit StepSpecs(const Plan& plan);

  // Null if the step is unknown, or of another kind.
  template <class Kind>
  const Kind* find(const StepId& id) {
    return std::get_if<Kind>(load(id));
  }

  // The same for a Trial::log.
  const TrainSpec* training(const std::string& log);

  DataOrigin origin(const StepId& data);

  // What these trials trained on, each step once. `with_labels` leaves out training that reads only the text.
  std::vector<StepId> training_data(const Names& logs, bool with_labels);

 private:
  const Spec* load(const StepId& id);

  Path steps_;
  std::map<StepId, std::optional<Spec>> known_;
};

}  // namespace outspan
