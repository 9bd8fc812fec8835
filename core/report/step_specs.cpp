#include "core/report/step_specs.h"

#include <set>

#include "core/experiment/steps/step_files.h"

namespace outspan {

StepSpecs::StepSpecs(const Plan& plan) {
  for (const auto& [id, json] : plan.specs) known_[id] = spec_from_json(json);
}

const Spec* StepSpecs::load(const StepId& id) {
  const auto [entry, fresh] = known_.try_emplace(id);
  try {
    if (fresh && !steps_.empty()) entry->second = load_spec(steps_, id);
  } catch (const std::exception&) {
    return nullptr;
  }
  return entry->second ? &*entry->second : nullptr;
}

const TrainSpec* StepSpecs::training(const std::string& log) {
  const StepId step = log.substr(0, log.find('/'));
  const auto* search = find<SearchSpec>(step);
  for (std::size_t trial = 0; search && trial < search->trials.size(); ++trial) {
    if (search_trial_log(step, trial) == log) return &search->trials[trial];
  }
  return find<TrainSpec>(step);
}

DataOrigin StepSpecs::origin(const StepId& data) {
  const auto* split = find<SplitSpec>(data);
  if (!split) {
    const auto* file = find<DataSpec>(data);
    return {.given = data, .whole = data, .file = file ? *file : DataSpec{data, "", data}};
  }
  DataOrigin found = origin(split->data);
  if (split->part == SplitPart::share) {
    found.given = data;
    found.scale *= split->share;
  } else {
    found.kept *= split->part == SplitPart::kept ? 1 - split->share : split->share;
  }
  return found;
}

std::vector<StepId> StepSpecs::training_data(const Names& logs, bool with_labels) {
  std::set<StepId> steps;
  for (const std::string& log : logs) {
    const TrainSpec* spec = training(log);
    if (!spec || (with_labels && !facts_of(spec->settings.method).answers_questions())) continue;
    for (const TrainingData& part : spec->data) steps.insert(part.data);
  }
  return {steps.begin(), steps.end()};
}

}  // namespace outspan
