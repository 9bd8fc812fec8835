#include "core/experiment/executors/slurm_queue.h"

#include <algorithm>
#include <sstream>

#include "core/base/process.h"

namespace outspan {
namespace {

std::string one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string output_of(Names command, const Names& more_arguments = {}) {
  command.insert(command.end(), more_arguments.begin(), more_arguments.end());
  try {
    const ProcessResult result = run_process(command);
    if (result.status != 0) throw SlurmRefusal(one_line(result.err));
    return result.out;
  } catch (const StartError& error) {
    throw Error(strf("{} cannot be started ({}); use a machine that can submit Slurm jobs, or the local executor.",
                     command.front(), error.cause));
  }
}

}  // namespace

SlurmRefusal::SlurmRefusal(std::string said)
    : Error(strf("Slurm said \"{}\"; check the partition, GPUs and time limit.", said)), said_(std::move(said)) {}

std::vector<QueuedJob> queued_jobs() {
  // Without --all, jobs in hidden partitions are left out.
  std::istringstream lines(output_of({"squeue", "--me", "--all", "--noheader", "--format=%i %T %j"}));
  std::vector<QueuedJob> jobs;
  for (std::string id, state, name; lines >> id >> state && std::getline(lines >> std::ws, name);) {
    jobs.push_back({id, name, state == "COMPLETING" || state == "STAGE_OUT"});
  }
  return jobs;
}

std::string submit_job(const Names& arguments) {
  const std::string reply = output_of({"sbatch", "--parsable"}, arguments);
  return reply.substr(0, reply.find_first_of(";\n"));
}

void cancel_jobs(const Names& ids) {
  if (!ids.empty()) output_of({"scancel"}, ids);
}

}  // namespace outspan
