#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/experiment/plan/file_facts.h"
#include "core/experiment/plan/specs.h"

namespace outspan {

// The output of a data, split or augment step.
struct Questions {
  StepId id;
  std::string name;
  std::string group;
  DataFacts facts;  // estimated, once it has been split or copied
};

// Weights, with the history that a result has to own up to.
struct Lineage {
  ModelRef model;
  std::string base;  // the Hub name or folder that they descend from
  Selection selection = Selection::none;
  std::set<StepId> selected_on;  // whole datasets whose scores chose these weights
  std::vector<std::string> trials;
  std::map<StepId, double> learnt;  // datasets whose answers were trained on, and the least share held out of each

  void learn(const StepId& data, double held_out) {
    double& least = learnt.try_emplace(data, held_out).first->second;
    least = std::min(least, held_out);
  }
};

// A plan under construction. Equal steps are added once.
class Graph {
 public:
  explicit Graph(const Experiment& experiment);

  const Experiment& experiment() const { return experiment_; }
  Plan& plan() { return plan_; }

  // `step` gives the title and sizes.
  StepId add(const Spec& spec, PlannedStep step);

  // The group's datasets, shrunk to the experiment's scale. Its files are read when it is first asked for.
  const std::vector<Questions>& group(const std::string& name);
  Questions split(const Questions& whole, SplitPart part, double share);
  // The kept or held-out part of one fold, counted from 0.
  Questions fold(const Questions& whole, SplitPart part, int fold, int folds);
  Questions augment(const Questions& source, const AugmentSettings& settings);
  Questions probe(const Questions& source, const Probe& probe);
  StepId predict(const Lineage& weights, const Questions& questions, const PredictSettings& settings,
                 const std::string& model_name);

  // Lists the questions among the plan's data.
  void evaluate_on(const Questions& questions, bool carved);

 private:
  Questions own_part(const Questions& whole);
  const Experiment& experiment_;
  Plan plan_;
  std::map<std::string, std::vector<Questions>> groups_;
  std::map<StepId, double> held_out_;  // the share of each dataset that a group holds out
  std::size_t planned_work_ = 0;       // steps, with a search counted by its trials
};

// model_contents() of a folder, and "" for a Hub name.
std::string contents_if_folder(const std::string& model);

}  // namespace outspan
