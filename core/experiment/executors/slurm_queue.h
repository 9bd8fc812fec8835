#pragma once

#include <string>
#include <vector>

#include "core/base/names.h"

// Slurm's commands, with their output read.

namespace outspan {

// A command ran, and Slurm said no.
class SlurmRefusal : public Error {
 public:
  explicit SlurmRefusal(std::string said);

  // The user, account or QOS has as many jobs as it may submit.
  bool queue_is_full() const { return said_.find("SubmitJob") != std::string::npos; }
  // A job that this one was to follow has just left the queue.
  bool dependency_is_gone() const { return said_.find("Job dependency problem") != std::string::npos; }

 private:
  std::string said_;
};

struct QueuedJob {
  std::string id;
  std::string name;
  bool ending = false;  // its program has stopped, and Slurm is cleaning up
};

// All the user's jobs, in every partition.
std::vector<QueuedJob> queued_jobs();

// Takes sbatch's arguments, and returns the job's id.
std::string submit_job(const Names& arguments);

void cancel_jobs(const Names& ids);

}  // namespace outspan
