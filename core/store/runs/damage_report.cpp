#include "core/store/runs/damage_report.h"

#include <algorithm>

namespace outspan {
namespace {

constexpr std::string_view opening = "Finished work is damaged";

std::string first_few(Names items) {
  constexpr std::size_t most = 4;
  if (const std::size_t count = items.size(); count > most) {
    items.resize(most);
    items.push_back(strf("{} more", count - most));
  }
  return join(items, "and");
}

Names lost_results(const Plan& plan, const DamagedSteps& damaged) {
  Names lost;
  for (const PlannedResult& result : plan.results) {
    const auto data = std::ranges::find(plan.data, result.data, &PlannedData::id);
    if (data == plan.data.end() || !(damaged.contains(result.answers) || damaged.contains(result.data))) continue;
    lost.push_back(strf("{} on {}/{}", result.label(), data->split, data->dataset));
  }
  return lost;
}

}  // namespace

std::string mark_damage(Run& run, const DamagedSteps& damaged) {
  if (damaged.empty()) return "";
  Names faults;
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    const auto found = damaged.find(run.plan->steps[i].id);
    if (found == damaged.end()) continue;
    faults.push_back(found->second);
    run.steps[i] = {.status = StepStatus::failed,
                    .seconds = run.steps[i].seconds,
                    .failure = strf("It is damaged: {}.", found->second)};
  }
  if (faults.empty()) return "";
  const Names lost = lost_results(*run.plan, damaged);
  const std::string missing = lost.empty() ? "" : strf(" The results lack {}.", first_few(lost));
  return strf("{}: {}.{} Run the experiment again, or retry the run, to remake it.", opening, first_few(faults),
              missing);
}

bool failed_from_damage(const Run& run) {
  return run.failure.starts_with(opening);
}

}  // namespace outspan
