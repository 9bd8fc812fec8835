#pragma once

#include "core/experiment/plan/planner.h"
#include "core/experiment/steps/step_files.h"
#include "core/report/report.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"
#include "tests/support/paths.h"

namespace outspan::test {

// A workspace of real plans, whose steps are marked done without an engine.
struct PlannedRuns {
  static Plan plan_of(const Json& document) { return plan_experiment(parse_experiment(document, "/")); }

  RunId add(const Json& document) const { return add(document, plan_of(document)); }

  RunId add(const Json& document, const Plan& plan) const {
    const RunId run = add_run(workspace, {document, "/"}, plan, {}, {});
    for (const PlannedResult& result : plan.results) {
      const auto spec = spec_from_json(plan.specs.at(result.answers));
      const auto* predict = std::get_if<PredictSpec>(&spec);
      const Decoder decoder = predict ? predict->settings.decoder : Decoder::standard;
      append_event(workspace.steps() / result.answers,
                   Evaluated{.data = result.data, .questions = 1, .em = 0, .f1 = 0, .decoder = decoder});
    }
    for (const PlannedStep& step : plan.steps) mark_done(workspace.steps(), step.id);
    return run;
  }

  std::shared_ptr<const Snapshot> snapshot() const { return Monitor(workspace).refresh(); }
  Report report() const { return ReportWriter(workspace).write(*snapshot()); }

  TempDir folder;
  Workspace workspace = Workspace::create(folder / "workspace");
};

}  // namespace outspan::test
