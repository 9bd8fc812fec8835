#include "core/report/probing.h"

#include <algorithm>
#include <set>

#include "core/experiment/file/node.h"
#include "core/experiment/plan/planner.h"
#include "core/store/runs/queue.h"

namespace outspan {

ExperimentFile probing_experiment(const Workspace& workspace, const Run& run, const std::vector<StepId>& answers,
                                  const Json& rules, std::int64_t questions) {
  std::set<std::string> models;
  std::set<std::string> groups;
  for (const PlannedResult& result : run.plan->results) {
    if (std::ranges::count(answers, result.answers) == 0) continue;
    models.insert(result.model);
    groups.insert(std::ranges::find(run.plan->data, result.data, &PlannedData::id)->split);
  }
  const ExperimentFile original = experiment_of(workspace, run.id);
  ExperimentFile experiment{Json::object(), original.folder};
  for (const auto& [key, value] : original.document.items()) experiment.document[plain_key(key)] = value;
  experiment.document["name"] = run.name + ": behavioural tests";
  experiment.document["probes"] = {
      {"models", models}, {"on", groups}, {"rules", rules}, {"questions", questions}, {"only", true}};
  const Plan plan = plan_experiment(parse_experiment(experiment.document, experiment.folder));
  for (const PlannedProbe& probe : plan.probes.value_or(std::vector<PlannedProbe>())) {
    if (std::ranges::count(run.plan->results, probe.before, &PlannedResult::answers) > 0) continue;
    throw InputError(
        strf("The files of {} have changed since it ran. Put them back, or export the model and use outspan probe.",
             run.name));
  }
  return experiment;
}

}  // namespace outspan
