#include "core/experiment/executors/slurm.h"

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "core/base/clock.h"
#include "core/base/hash.h"
#include "core/base/install.h"
#include "core/base/interrupt.h"
#include "core/experiment/executors/slurm_queue.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"

namespace outspan {
namespace {

// A controller that restarts is silent for a while, and the jobs go on.
constexpr int most_silences = 60;

// The unfinished steps whose folders each step reads. A finished choice hands on the weights of a trial, which may be
// being made again, so the search goes on through finished steps.
std::map<StepId, std::set<StepId>> awaited_steps(const Plan& plan, const std::set<StepId>& done) {
  std::map<StepId, std::set<StepId>> awaited;
  for (const PlannedStep& step : plan.steps) {
    std::set<StepId>& own = awaited[step.id];
    for (const StepId& need : step.needs) {
      if (done.contains(need)) {
        own.insert(awaited[need].begin(), awaited[need].end());
      } else {
        own.insert(need);
      }
    }
  }
  return awaited;
}

// Empty unless the step's log ends with one.
std::string logged_failure(const Path& folder) {
  const std::vector<Event> events = read_events(folder).events;
  const auto* stopped = events.empty() ? nullptr : std::get_if<Stopped>(&events.back());
  return stopped ? stopped->failure : "";
}

class Dispatcher {
 public:
  Dispatcher(const Plan& plan, const Path& steps, const SlurmOptions& options, const Reporter& reporter)
      : plan_(plan),
        steps_(fs::canonical(steps)),
        options_(options),
        reporter_(reporter),
        job_prefix_(strf("outspan-{}-", sha256(steps_.string()).substr(0, 6))) {}

  void run() {
    read_queue();
    try {
      for (Stopwatch idle; !note_finished_steps(); await_queue()) {
        const bool waits_for_room = submit_ready_steps() && user_has_jobs_;
        if (waits_for_room || !queued_.empty()) {
          idle = {};
        } else {
          throw_if_failed(/*patience_is_over=*/idle.seconds() >= options_.late_mark_seconds);
        }
      }
    } catch (const Error&) {
      cancel();
      throw;
    }
  }

 private:
  // Jobs are found again by name, so a killed `outspan` leaves nothing to clean up.
  void read_queue() {
    const std::vector<QueuedJob> listed = queued_jobs();
    user_has_jobs_ = !listed.empty();
    queued_.clear();
    for (const QueuedJob& job : listed) {
      if (!job.name.starts_with(job_prefix_)) continue;
      const StepId step = job.name.substr(job_prefix_.size());
      if (std::ranges::count(plan_.steps, step, &PlannedStep::id) == 0) continue;
      // An earlier call's job that is ending will do no more work. One of this call's may be about to be requeued.
      const bool followed = job_ids_.contains(step) && job_ids_.at(step) == job.id;
      if (job.ending && (!followed || queued_.contains(step))) continue;
      job_ids_[step] = job.id;
      queued_[step] = job;
    }
  }

  // Returns whether all are done.
  bool note_finished_steps() {
    for (const PlannedStep& step : plan_.steps) {
      if (done_.contains(step.id)) continue;
      const bool job_has_left = job_ids_.contains(step.id) && !queued_.contains(step.id);
      if (job_has_left ? is_done_elsewhere(steps_, step.id) : is_done(steps_, step.id)) done_.insert(step.id);
    }
    reporter_.progress({"Waiting for Slurm", std::ssize(done_), std::ssize(plan_.steps)});
    return done_.size() == plan_.steps.size();
  }

  // Step folders are cheap to look at, but a shared controller must not be asked often.
  void await_queue() {
    const auto between_looks = std::chrono::duration<double>(options_.seconds_between_questions / 25);
    for (int silences = 1;; ++silences) {
      for (const Stopwatch watch; watch.seconds() < options_.seconds_between_questions;) {
        std::this_thread::sleep_for(between_looks);
        if (note_finished_steps()) return;
        throw_if_interrupted();
      }
      try {
        return read_queue();
      } catch (const Error&) {
        if (silences == most_silences) throw;
      }
    }
  }

  // Submits each step whose inputs are done or have live jobs. Returns whether the queue's limit held any back.
  bool submit_ready_steps() {
    const auto awaited = awaited_steps(plan_, done_);
    const auto has_live_job = [&](const StepId& step) { return queued_.contains(step) && !queued_.at(step).ending; };
    const bool was_full = std::exchange(no_room_, std::nullopt).has_value();
    for (const PlannedStep& step : plan_.steps) {
      throw_if_interrupted();
      const std::set<StepId>& inputs = awaited.at(step.id);
      if (done_.contains(step.id) || job_ids_.contains(step.id) || !std::ranges::all_of(inputs, has_live_job)) continue;
      try {
        const std::string id = submit(step, inputs);
        job_ids_[step.id] = id;
        queued_[step.id] = {id};
        reporter_.note(strf("Job {}: {}", id, step.title));
      } catch (const SlurmRefusal& refusal) {
        if (refusal.dependency_is_gone() && !inputs.empty()) continue;
        if (!refusal.queue_is_full()) throw;
        if (!was_full) reporter_.note("Slurm takes no more jobs for now; the rest follow as room appears.");
        no_room_ = refusal;
        return true;
      }
    }
    return false;
  }

  std::string submit(const PlannedStep& step, const std::set<StepId>& inputs) {
    const bool runs_a_model = step.train_tokens + step.predict_tokens > 0;
    if (!runs_a_model && options_.gpus > 0 && default_partition_serves_) {
      try {
        return submit_job(sbatch_arguments(step, inputs, /*as_for_a_model=*/false));
      } catch (const SlurmRefusal& refusal) {
        if (refusal.queue_is_full() || refusal.dependency_is_gone()) throw;
        default_partition_serves_ = false;
        reporter_.note("The default partition takes no job without a GPU, so every step asks for one.");
      }
    }
    return submit_job(sbatch_arguments(step, inputs, /*as_for_a_model=*/true));
  }

  Names sbatch_arguments(const PlannedStep& step, const std::set<StepId>& inputs, bool as_for_a_model) const {
    Names words{"--job-name=" + job_prefix_ + step.id,
                "--chdir=" + (steps_ / step.id).string(),
                "--output=slurm.log",
                "--open-mode=append",
                "--time=" + options_.time_limit,
                "--requeue",
                "--kill-on-invalid-dep=yes",
                strf("--signal=B:USR1@{}", options_.warning_seconds)};
    if (as_for_a_model && !options_.partition.empty()) words.push_back("--partition=" + options_.partition);
    if (as_for_a_model && options_.gpus > 0) words.push_back(strf("--gres=gpu:{}", options_.gpus));
    std::string after;
    for (const StepId& input : inputs) after += ":" + job_ids_.at(input);
    if (!after.empty()) words.push_back("--dependency=afterok" + after);
    words.insert(words.end(),
                 {required_resource("slurm-job.sh"), outspan_program(), "step", step.id, "--steps", steps_});
    if (as_for_a_model && options_.device != "auto") words.insert(words.end(), {"--device", options_.device});
    return words;
  }

  // For when no job is left but some step is not done. Its mark may only be late, unless its log says why.
  void throw_if_failed(bool patience_is_over) const {
    for (const PlannedStep& step : plan_.steps) {
      if (done_.contains(step.id) || !job_ids_.contains(step.id)) continue;
      const Path folder = steps_ / step.id;
      if (const std::string failure = logged_failure(folder); !failure.empty()) throw Error(failure);
      if (!patience_is_over) return;
      throw Error(strf("Slurm ended the job for \"{}\" before it was done; read {}, then run again to resume.",
                       step.title, (folder / "slurm.log").string()));
    }
    // The user has no jobs, so none can end and make room.
    if (patience_is_over && no_room_) throw Error(no_room_->what());
  }

  void cancel() {
    read_queue();
    Names ids;
    for (const auto& [step, job] : queued_) {
      if (!job.ending) ids.push_back(job.id);
    }
    cancel_jobs(ids);
  }

  const Plan& plan_;
  const Path steps_;
  const SlurmOptions& options_;
  const Reporter& reporter_;
  const std::string job_prefix_;

  std::set<StepId> done_;
  std::map<StepId, std::string> job_ids_;  // submitted or adopted; no step gets a second job
  std::map<StepId, QueuedJob> queued_;     // those of them that are still in the queue
  bool user_has_jobs_ = false;
  std::optional<SlurmRefusal> no_room_;
  bool default_partition_serves_ = true;
};

}  // namespace

void run_plan_on_slurm(const Plan& plan, const Path& steps, const SlurmOptions& options, const Reporter& reporter) {
  Dispatcher(plan, steps, options, reporter).run();
}

}  // namespace outspan
