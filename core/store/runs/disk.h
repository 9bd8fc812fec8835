#pragma once

#include <cstdint>
#include <set>

#include "core/base/reporter.h"
#include "core/store/runs/runs.h"

// What runs keep on the disk.

namespace outspan {

struct DiskUse {
  std::uintmax_t total = 0;
  std::uintmax_t own = 0;  // which no other run needs, and so what deleting frees
};

DiskUse disk_use(const Workspace& workspace, const Snapshot& snapshot, const std::set<RunId>& runs);

// Removes the runs, and those of their steps that no other run needs. Refused while one of them is alive.
void delete_runs(const Workspace& workspace, const std::set<RunId>& runs);

// Readies the steps of a run that is about to be carried out: removes what kills left, and reopens what is damaged.
void repair_run(const Workspace& workspace, RunId run, const Plan& plan, const Reporter& reporter);

// Copies the model that gave a result's answers into a new folder, as Transformers loads it.
void export_model(const Workspace& workspace, const Result& result, const Path& folder);

// The end of the run's log.
std::string log_tail(const Workspace& workspace, RunId run, std::size_t bytes);

}  // namespace outspan
