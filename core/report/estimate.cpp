#include "core/report/estimate.h"

#include <sched.h>

#include <algorithm>
#include <map>

#include "core/experiment/plan/planner.h"
#include "core/experiment/steps/step_folder.h"
#include "core/model/hub/hub.h"
#include "core/model/layout.h"
#include "core/report/leaks.h"

namespace outspan {
namespace {

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// A model that is not on this machine yet is taken to be DistilBERT.
struct ModelCost {
  double bytes = 265e6;
  double layer_weights = 42.5e6;
  double train_rate = 0;  // tokens a second
  double predict_rate = 0;
};

ModelCost cost_of(const std::string& model, const Snapshot& snapshot, Preview& preview) {
  ModelCost cost;
  if (const std::optional<Path> folder = model.empty() ? std::nullopt : local_model_folder(model, ModelFiles::whole)) {
    try {
      const ParameterCount parameters = count_parameters(read_config(*folder / "config.json"));
      cost.bytes = static_cast<double>(parameters.total * sizeof(float));
      cost.layer_weights = static_cast<double>(parameters.in_layers);
    } catch (const InputError& unusable) {
      preview.warnings.emplace_back(unusable.what());
    }
  }
  // One core trains DistilBERT at roughly 400 tokens a second, and answering takes a third of training's arithmetic.
  const double guess = 400 * ModelCost().layer_weights / cost.layer_weights * usable_cores();
  const MeasuredSpeed speed = measured_speed(snapshot, model);
  cost.train_rate = speed.train_tokens_per_s.value_or(speed.predict_tokens_per_s.value_or(3 * guess) / 3);
  cost.predict_rate = speed.predict_tokens_per_s.value_or(3 * cost.train_rate);
  if (speed.train_tokens_per_s || speed.predict_tokens_per_s) {
    preview.device = speed.device;
  } else {
    preview.guessed = true;
  }
  return cost;
}

void add_steps(const Plan& plan, const Workspace& workspace, const Snapshot& snapshot, Preview& preview) {
  constexpr double answer_bytes_per_token = 4;
  constexpr double checkpoint_copies = 4;  // the weights, AdamW's two moments, and the best weights so far
  std::map<StepId, int> rivals;
  for (const Trial& trial : plan.trials) ++rivals[trial.selector];
  std::map<std::string, ModelCost> costs;
  for (const PlannedStep& step : plan.steps) {
    Preview::Step& shown =
        preview.steps.emplace_back(step.title, step_state(workspace.steps(), step.id) == StepState::done);
    if (!step.base_model.empty() && std::ranges::count(preview.base_models, step.base_model) == 0) {
      preview.base_models.push_back(step.base_model);
    }
    if (shown.done || (step.base_model.empty() && step.predict_tokens == 0)) continue;
    if (!costs.contains(step.base_model)) costs[step.base_model] = cost_of(step.base_model, snapshot, preview);
    const ModelCost& cost = costs[step.base_model];
    const auto predicted = static_cast<double>(step.predict_tokens);
    shown.seconds = static_cast<double>(step.train_tokens) / cost.train_rate + predicted / cost.predict_rate;
    preview.kept_bytes += step.models_kept * cost.bytes + predicted * answer_bytes_per_token;
    // A sweep holds its trials' weights until one is selected, and a search their checkpoints.
    const double copies = step.kind == StepKind::search   ? checkpoint_copies * rivals[step.id]
                          : step.kind == StepKind::select ? checkpoint_copies + rivals[step.id] - 1
                          : step.kind == StepKind::train  ? checkpoint_copies
                                                          : 0;
    preview.passing_bytes = std::max(preview.passing_bytes, copies * cost.bytes);
  }
}

}  // namespace

double Preview::seconds() const {
  double sum = 0;
  for (const Step& step : steps) sum += step.seconds;
  return sum;
}

Preview preview_plan(const Plan& plan, const Workspace& workspace, const Snapshot& snapshot) {
  Preview preview{.warnings = planned_leaks(plan)};
  add_steps(plan, workspace, snapshot, preview);
  std::error_code unknown;
  const auto free = static_cast<double>(fs::space(workspace.folder(), unknown).available);
  if (!unknown && free < preview.kept_bytes + preview.passing_bytes) {
    preview.warnings.push_back(strf("The workspace's disk has only {} free.", size_text(free)));
  }
  return preview;
}

Preview preview_experiment(const Json& document, const Path& folder, const Workspace& workspace,
                           const Snapshot& snapshot) {
  try {
    return preview_plan(plan_experiment(parse_experiment(document, folder)), workspace, snapshot);
  } catch (const ExperimentError& error) {
    return {error.problem, error.place};
  }
}

std::string Preview::estimate(bool cluster) const {
  if (std::ranges::all_of(steps, &Step::done)) {
    return "Every step is done already, so this takes no time.";
  }
  const std::string basis = guessed || device.empty() ? "a guess for this CPU until the model has run here"
                                                      : "at the speed last measured here: " + device;
  return strf("Time: about {}{} ({}).\nDisk: about {}, and {} more while it trains.", duration_text(seconds()),
              cluster ? " on this machine" : "", basis, size_text(kept_bytes), size_text(passing_bytes));
}

}  // namespace outspan
