#include "core/store/runs/runs.h"

#include <algorithm>
#include <ranges>

#include "core/experiment/steps/step_folder.h"

namespace outspan {

Path Result::questions_file(const Workspace& workspace) const {
  return data_file(workspace.steps(), data->id);
}

Path Result::predictions_file(const Workspace& workspace) const {
  return workspace.steps() / planned->answers / score.predictions;
}

const Run* Snapshot::find(RunId run) const {
  const auto found = std::ranges::lower_bound(runs, run, {}, &Run::id);
  return found != runs.end() && found->id == run ? &*found : nullptr;
}

MeasuredSpeed measured_speed(const Snapshot& snapshot, const std::string& base_model) {
  constexpr double fewest_timed_tokens = 1000;
  MeasuredSpeed speed;
  for (const Run& run : snapshot.runs | std::views::reverse) {
    if (!run.ran_here || run.executor != Executor::local) continue;
    double predicted = 0;
    double seconds = 0;
    for (std::size_t i = 0; i < run.steps.size(); ++i) {
      const PlannedStep& planned = run.plan->steps[i];
      const StepProgress& step = run.steps[i];
      if (planned.base_model != base_model) continue;
      if (step.tokens_per_s > 0 && !speed.train_tokens_per_s) {
        speed.train_tokens_per_s = step.tokens_per_s;
        speed.device = step.device;
      }
      if (planned.kind == StepKind::predict && step.status == StepStatus::done) {
        predicted += static_cast<double>(planned.predict_tokens);
        seconds += step.seconds;
      }
    }
    // The time of a few questions is all loading, and perhaps downloading.
    if (predicted >= fewest_timed_tokens && seconds > 0 && !speed.predict_tokens_per_s)
      speed.predict_tokens_per_s = predicted / seconds;
    if (speed.train_tokens_per_s && speed.predict_tokens_per_s) break;
  }
  return speed;
}

}  // namespace outspan
