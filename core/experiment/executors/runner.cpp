#include "core/experiment/executors/runner.h"

#include <algorithm>
#include <set>
#include <thread>

#include "core/base/clock.h"
#include "core/base/interrupt.h"
#include "core/base/lock.h"
#include "core/experiment/executors/repair.h"
#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"
#include "core/model/hub/environment.h"

namespace outspan {
namespace {

// Passes reports on, and copies them into the step's log for the window.
Reporter logging_to(const Path& folder, const Reporter& outer) {
  const auto progress = [=, time_left = TimeLeft(), since = Stopwatch()](const Progress& now) mutable {
    outer.progress(now);
    const std::optional<double> left = time_left.seconds(now);
    if (since.seconds() < 1) return;
    since = {};
    append_event(folder, Progressed{now.activity, now.done, now.total, left});
  };
  const auto noting = [&](const auto& pass_on, bool warning) {
    return [=](const std::string& text) {
      pass_on(text);
      append_event(folder, Noted{text, warning});
    };
  };
  return {progress, noting(outer.note, false), noting(outer.warn, true)};
}

// An executor checks every byte before it starts; this catches what has gone wrong since.
void require_whole_inputs(const Path& steps, const Spec& spec) {
  for (const StepId& need : needs_of(spec)) {
    const std::string damage = damage_in(steps / need, Check::quick);
    if (!damage.empty()) throw Error(strf("{}; run the experiment again to remake it.", damage));
  }
}

// A job starts as soon as the one before it ends, but a shared file system may show that one's mark much later.
void await_input(const Path& steps, const StepId& id, const StepId& need) {
  constexpr double late_mark_seconds = 90;
  const bool may_be_late = environment("SLURM_JOB_ID") || fs::exists(lock_file(steps, need));
  for (const Stopwatch watch; !is_done_elsewhere(steps, need);) {
    if (!may_be_late || watch.seconds() > late_mark_seconds) {
      throw Error(strf("Step {} needs step {}, which is not done; run the whole experiment.", id, need));
    }
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

bool holds_spec(const Path& steps, const StepId& id, const Json& spec) {
  try {
    return read_json(steps / id / "step.json") == spec;
  } catch (const InputError&) {
    return false;
  }
}

// The caller holds the step's lock.
void run_locked(const Path& steps, const StepId& id, Engine& engine, const Reporter& outer) {
  if (is_done(steps, id)) return;
  const Reporter reporter = logging_to(steps / id, outer);
  const StepContext context{steps, id, engine, reporter};
  const Stopwatch watch;
  try {
    const Spec spec = load_spec(steps, id);
    require_whole_inputs(steps, spec);
    std::visit([&](const auto& of_kind) { execute(of_kind, context); }, spec);
  } catch (const std::exception& error) {
    const bool asked = dynamic_cast<const Interrupted*>(&error) != nullptr;
    // On a full disk this throws too, and its message is as good.
    append_event(context.folder(), Stopped{watch.seconds(), asked ? "" : error.what()});
    throw;
  }
  append_event(context.folder(), Stopped{watch.seconds()});
  mark_done(steps, id);
}

}  // namespace

void stage_plan(const Plan& plan, const Path& steps, const Reporter& reporter) {
  std::set<StepId> trainings;
  for (const PlannedStep& step : plan.steps) {
    if (step.kind == StepKind::train) trainings.insert(step.id);
    // Even a finished step's spec is written, since the model folder that it names may have moved.
    const Json& json = plan.specs.at(step.id);
    if (!holds_spec(steps, step.id, json)) save_spec(steps, step.id, json);
    for (const StepId& need : step.needs) {
      if (trainings.contains(need)) add_reader(steps, need, step.id);
    }
    if (step.kind != StepKind::data) continue;
    reopen_if_damaged(steps, step, reporter);  // now, while the original is known to be at hand
    if (is_done(steps, step.id)) continue;
    const auto source = std::get<DataSpec>(spec_from_json(json));
    const Reporter logging = logging_to(steps / step.id, reporter);
    copy_data_in(source, steps, step.id, logging);
    mark_done(steps, step.id);
  }
}

void run_step(const Path& steps, const StepId& id, Engine& engine, const Reporter& reporter) {
  for (const StepId& need : needs_of(load_spec(steps, id))) await_input(steps, id, need);
  const FileLock lock = FileLock::take(lock_file(steps, id));
  run_locked(steps, id, engine, reporter);
}

void run_plan(const Plan& plan, const Path& steps, Engine& engine, const Reporter& reporter) {
  std::set<StepId> done;
  std::set<StepId> failed;  // with all that depends on them
  std::exception_ptr first_error;
  while (done.size() + failed.size() < plan.steps.size()) {
    bool ran = false;
    for (const PlannedStep& step : plan.steps) {
      if (done.contains(step.id) || failed.contains(step.id)) continue;
      if (std::ranges::any_of(step.needs, [&](const StepId& need) { return failed.contains(need); }))
        failed.insert(step.id);
      if (!std::ranges::all_of(step.needs, [&](const StepId& need) { return done.contains(need); })) continue;
      // Only now, since a finished choice hands on the weights of a trial, which may be being made again.
      if (is_done(steps, step.id)) {
        done.insert(step.id);
        continue;
      }
      throw_if_interrupted();
      const std::optional<FileLock> lock = FileLock::try_take(lock_file(steps, step.id));
      if (!lock) continue;
      ran = true;
      reporter.note(strf("[{}/{}] {}", done.size() + 1, plan.steps.size(), step.title));
      try {
        run_locked(steps, step.id, engine, reporter);
        done.insert(step.id);
      } catch (const Interrupted&) {
        throw;
      } catch (const std::exception&) {
        if (!first_error) first_error = std::current_exception();
        failed.insert(step.id);
      }
    }
    // What is left is with other processes.
    if (!ran && done.size() + failed.size() < plan.steps.size()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace outspan
