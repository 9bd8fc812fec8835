#include "core/experiment/executors/slurm.h"

#include <algorithm>
#include <map>
#include <sstream>
#include <thread>

#include "core/base/hash.h"
#include "core/base/install.h"
#include "core/base/interrupt.h"
#include "core/base/process.h"
#include "core/experiment/steps/events.h"
#include "core/experiment/steps/step_files.h"

namespace outspan {
namespace {

// Slurm's job id for each step.
using Jobs = std::map<StepId, std::string>;

// Runs one of Slurm's commands, without a shell, and returns its output.
std::string slurm(const Names& command) {
  ProcessResult result;
  try {
    result = run_process(command);
  } catch (const StartError& error) {
    throw Error(strf("{} cannot be started ({}); use a machine that can submit Slurm jobs, or the local executor.",
                     command.front(), error.cause));
  }
  if (result.status == 0) return result.out;
  std::string& err = result.err;
  std::ranges::replace(err, '\n', ' ');
  throw Error(strf("Slurm said \"{}\"; check the partition, GPUs and time limit.",
                   err.substr(0, err.find_last_not_of(' ') + 1)));
}

// Jobs are found again by name, so a killed `outspan` leaves nothing to clean up.
std::string job_prefix(const Path& steps) {
  return strf("outspan-{}-", sha256(steps.string()).substr(0, 6));
}

Jobs queued_jobs(const Plan& plan, const Path& steps) {
  const std::string prefix = job_prefix(steps);
  Jobs all;
  std::istringstream lines(slurm({"squeue", "--me", "--noheader", "--format=%i %j"}));
  for (std::string id, name; lines >> id && std::getline(lines >> std::ws, name);) {
    if (name.starts_with(prefix)) all[name.substr(prefix.size())] = id;
  }
  Jobs ours;
  for (const PlannedStep& step : plan.steps) ours.insert(all.extract(step.id));
  return ours;
}

std::string submit(const PlannedStep& step, const Path& steps, const SlurmOptions& options, const Jobs& jobs) {
  Names command{"sbatch",
                "--parsable",
                "--job-name=" + job_prefix(steps) + step.id,
                "--chdir=" + (steps / step.id).string(),
                "--output=slurm.log",
                "--open-mode=append",
                "--time=" + options.time_limit,
                "--requeue",
                "--kill-on-invalid-dep=yes",
                strf("--signal=B:USR1@{}", options.warning_seconds)};
  if (!options.partition.empty()) command.push_back("--partition=" + options.partition);
  if (options.gpus > 0 && step.train_tokens + step.predict_tokens > 0)
    command.push_back(strf("--gres=gpu:{}", options.gpus));
  std::string after;
  for (const StepId& need : step.needs) {
    if (!is_done(steps, need)) after += ":" + jobs.at(need);
  }
  if (!after.empty()) command.push_back("--dependency=afterok" + after);
  command.insert(command.end(), {resource("slurm-job.sh"), outspan_program(), "step", step.id, "--steps", steps});
  const std::string reply = slurm(command);
  return reply.substr(0, reply.find_first_of(";\n"));
}

void cancel(const Jobs& jobs) {
  if (jobs.empty()) return;
  Names command{"scancel"};
  for (const auto& [step, id] : jobs) command.push_back(id);
  slurm(command);
}

std::int64_t count_done(const Plan& plan, const Path& steps) {
  return std::ranges::count_if(plan.steps, [&](const PlannedStep& step) { return is_done(steps, step.id); });
}

void wait_for(const Plan& plan, const Path& steps, const Reporter& reporter) {
  // Step folders are cheap to look at, but a shared controller must not be asked often.
  constexpr int looks_between_questions = 25;
  constexpr int most_silences = 60;
  for (int look = 0, silences = 0;; ++look) {
    const std::int64_t done = count_done(plan, steps);
    reporter.progress({"Waiting for Slurm", done, std::ssize(plan.steps)});
    if (done == std::ssize(plan.steps)) return;
    throw_if_interrupted();
    try {
      if (look % looks_between_questions == 0 && queued_jobs(plan, steps).empty()) return;
      if (look % looks_between_questions == 0) silences = 0;
    } catch (const Error&) {
      // A controller that restarts is silent for a while, and the jobs go on.
      if (++silences == most_silences) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

[[noreturn]] void throw_failure(const PlannedStep& step, const Path& steps) {
  const std::vector<Event> events = read_events(steps / step.id).events;
  const auto* stopped = events.empty() ? nullptr : std::get_if<Stopped>(&events.back());
  if (stopped && !stopped->failure.empty()) throw Error(stopped->failure);
  throw Error(strf("Slurm ended the job for \"{}\" before it was done; read {}, then run again to resume.", step.title,
                   (steps / step.id / "slurm.log").string()));
}

}  // namespace

void run_plan_on_slurm(const Plan& plan, const Path& folder, const SlurmOptions& options, const Reporter& reporter) {
  const Path steps = fs::canonical(folder);
  Jobs jobs = queued_jobs(plan, steps);
  try {
    for (const PlannedStep& step : plan.steps) {
      throw_if_interrupted();
      if (is_done(steps, step.id) || jobs.contains(step.id)) continue;
      const std::string job = submit(step, steps, options, jobs);
      jobs[step.id] = job;
      reporter.note(strf("Job {}: {}", job, step.title));
    }
    wait_for(plan, steps, reporter);
  } catch (const Error&) {
    cancel(queued_jobs(plan, steps));
    throw;
  }
  for (const PlannedStep& step : plan.steps) {
    if (!is_done(steps, step.id)) throw_failure(step, steps);
  }
}

}  // namespace outspan
