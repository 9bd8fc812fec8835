#include "core/store/runs/monitor.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/lock.h"
#include "core/experiment/steps/damage.h"
#include "core/store/runs/damage_report.h"
#include "core/store/runs/progress.h"
#include "core/store/runs/run_record.h"

namespace outspan {
namespace {

constexpr const char* worker_died =
    "Its worker ended without warning: it was killed, or the machine stopped or ran out of memory or disk space. "
    "Retry goes on from the last checkpoint.";

// What is remembered about a run between refreshes.
struct Followed {
  RunRecord record;
  bool alive = false;
  bool stopping = false;
  bool stale = true;  // whatever is known of its steps may be out of date
  std::string damage;
  Run run;
  std::vector<Result> results;

  bool in_motion() const {
    return record.claimed || run.alive() || std::ranges::count(run.steps, StepStatus::running, &StepProgress::status);
  }
};

RunState state_of(const Followed& followed, bool all_done, bool steps_damaged) {
  const RunRecord& record = followed.record;
  if (followed.alive) return followed.stopping ? RunState::stopping : RunState::running;
  if (!followed.damage.empty()) return RunState::failed;
  if (all_done) return RunState::done;
  if (record.position) return RunState::queued;
  return record.claimed || steps_damaged || !record.failure.empty() ? RunState::failed : RunState::stopped;
}

}  // namespace

class Monitor::State {
 public:
  explicit State(const Workspace& workspace) : workspace_(workspace), index_(workspace) {}

  std::shared_ptr<const Snapshot> refresh() {
    Snapshot next{.runs_version = last_->runs_version,
                  .results_version = last_->results_version,
                  .curves_version = last_->curves_version};
    // On a full disk the index cannot grow, but what it holds is still shown.
    const auto attempt = [&](const std::function<void()>& action) {
      try {
        action();
      } catch (const Error& error) {
        next.problem = error.what();
      }
    };
    attempt([&] { adopt_runs(workspace_); });
    follow_records(next);
    follow_imports(next);
    attempt([&] { scan_steps(next); });
    for (auto& [id, followed] : runs_) describe(followed, next);

    if (next.runs_version == last_->runs_version && next.curves_version == last_->curves_version &&
        next.problem == last_->problem) {
      return last_;
    }
    for (const auto& [id, followed] : runs_) {
      next.runs.push_back(followed.run);
      next.results.insert(next.results.end(), followed.results.begin(), followed.results.end());
    }
    return last_ = std::make_shared<const Snapshot>(std::move(next));
  }

 private:
  void changed_results(Snapshot& next) const {
    next.runs_version = last_->runs_version + 1;
    next.results_version = last_->results_version + 1;
    next.curves_version = last_->curves_version + 1;
  }

  void follow_records(Snapshot& next) {
    std::map<RunId, Followed> now;
    for (RunRecord& record : run_records(workspace_)) {
      auto known = runs_.extract(record.id);
      Followed& followed = now[record.id] = known ? std::move(known.mapped()) : Followed{};
      const RunFiles files(workspace_, record.id);
      followed.alive = record.claimed && FileLock::is_held(files.lock);
      if (record.claimed && !followed.alive) {
        // It may have ended well between the reading of its row and the look at its lock.
        const std::int64_t revision = record.revision;
        record = run_record(workspace_, record.id);
        followed.alive = record.claimed && record.revision != revision;
      }
      followed.stopping = followed.alive && fs::exists(files.stop);
      followed.stale = followed.stale || record.revision != followed.record.revision;
      followed.record = std::move(record);
      if (!followed.run.plan || (followed.stale && !followed.damage.empty())) {
        read_plan(followed, files.plan);
        changed_results(next);
      }
    }
    // Those left behind were deleted, and took steps with them that another run may have begun again.
    if (!runs_.empty()) {
      index_.forget();
      for (auto& [id, followed] : now) followed.stale = true;
      changed_results(next);
    }
    runs_ = std::move(now);
  }

  void follow_imports(Snapshot& next) {
    std::error_code absent;
    const auto time = fs::last_write_time(workspace_.folder() / "imports", absent);
    if (std::exchange(imports_time_, time) != time) changed_results(next);
  }

  static void read_plan(Followed& followed, const Path& file) {
    try {
      followed.run.plan = std::make_shared<const Plan>(load_plan(file));
      followed.damage.clear();
    } catch (const Error&) {
      followed.run.plan = std::make_shared<const Plan>();
      followed.damage = strf("{} is damaged; launch the experiment again, or delete the run.", file.string());
    }
  }

  void scan_steps(Snapshot& next) {
    const Path steps = workspace_.steps();
    std::unordered_set<std::string_view> seen;
    for (const auto& [id, followed] : runs_) {
      if (!followed.stale && !followed.in_motion()) continue;
      const Plan& plan = *followed.run.plan;
      for (const PlannedStep& step : plan.steps) {
        StepState& state = states_[step.id];
        const bool settled = state == StepState::done && !damaged_.contains(step.id) && !followed.stale;
        if (settled || !seen.insert(step.id).second) continue;
        // The state is read before the log, so a step that is seen done has its whole log indexed.
        state = step_state(steps, step.id);
        note_damage(step.id, state == StepState::done ? damage_in(steps / step.id, Check::quick) : "");
        for (std::string& log : logs_of(plan, step)) unread_.insert(std::move(log));
      }
    }
    if (index_.catch_up({unread_.begin(), unread_.end()})) next.curves_version = last_->curves_version + 1;
    unread_.clear();
  }

  void note_damage(const StepId& step, const std::string& damage) {
    if (damage.empty()) {
      damaged_.erase(step);
    } else {
      damaged_[step] = damage;
    }
  }

  void describe(Followed& followed, Snapshot& next) {
    const RunRecord& record = followed.record;
    const Run& before = followed.run;
    Run run{record.id, record.name, record.created, record.archived, record.placement.executor, before.plan};
    run.position = record.position.value_or(0);
    run.ran_here = record.host == host_;
    const bool settled = before.state == RunState::done && !followed.stale;
    if (settled) {
      run.steps = before.steps;
    } else {
      for (const PlannedStep& step : run.plan->steps) {
        run.steps.push_back(step_progress(*run.plan, step, states_[step.id], index_));
      }
    }
    const std::string step_damage = mark_damage(run, damaged_);
    const auto done = std::ranges::count(run.steps, StepStatus::done, &StepProgress::status);
    run.state = state_of(followed, done == std::ssize(run.steps), !step_damage.empty());
    if (run.state == RunState::failed) {
      const std::string& damage = followed.damage.empty() ? step_damage : followed.damage;
      run.failure = !damage.empty() ? damage : record.claimed ? worker_died : record.failure;
    }
    total_progress(run);

    if (followed.stale || run.steps != before.steps) {
      std::vector<Result> results = finished_results(run, index_);
      if (results.size() != followed.results.size()) changed_results(next);
      followed.results = std::move(results);
    }
    if (run.name != before.name || run.archived != before.archived) changed_results(next);
    if (failed_from_damage(run) != failed_from_damage(before)) changed_results(next);
    if (run != before) next.runs_version = last_->runs_version + 1;
    followed.run = std::move(run);
    followed.stale = !next.problem.empty();
  }

  Workspace workspace_;
  Index index_;
  std::string host_ = host_name();
  fs::file_time_type imports_time_ = fs::file_time_type::min();
  std::map<RunId, Followed> runs_;
  std::unordered_map<StepId, StepState> states_;
  DamagedSteps damaged_;
  std::set<std::string> unread_;  // logs to index; they stay here if that fails
  std::shared_ptr<const Snapshot> last_ = std::make_shared<const Snapshot>();
};

Monitor::Monitor(const Workspace& workspace) : state_(std::make_unique<State>(workspace)) {}

Monitor::~Monitor() = default;

std::shared_ptr<const Snapshot> Monitor::refresh() {
  return state_->refresh();
}

}  // namespace outspan
