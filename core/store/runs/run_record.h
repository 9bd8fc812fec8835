#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/store/runs/runs.h"

// A run as it is stored: a row of the table `runs`, and a folder. For core/store only.

namespace outspan {

struct RunRecord {
  RunId id = 0;
  std::string name;
  std::int64_t created = 0;
  bool archived = false;
  std::optional<std::int64_t> position;
  std::string failure;
  bool claimed = false;
  std::int64_t revision = 0;
  std::string host;
  Placement placement;
};

struct RunFiles {
  RunFiles(const Workspace& workspace, RunId run) : folder(workspace.run_folder(run)) {}

  Path folder;
  Path experiment = folder / "experiment.json";
  Path plan = folder / "plan.json";
  Path log = folder / "log";
  Path lock = folder / "lock";  // held by whoever leads the work
  Path stop = folder / "stop";  // its presence asks for a stop, from any host
};

// Held while runs are added or deleted, so that a step is not removed just as a new run comes to need it.
Path runs_lock(const Workspace& workspace);

// The numbered folders in runs/.
std::set<RunId> run_folders(const Workspace& workspace);

// Gives a row to each run folder that has none.
void adopt_runs(const Workspace& workspace);

// The runs that have both a row and a folder, oldest first.
std::vector<RunRecord> run_records(const Workspace& workspace);

// Throws Error if the run is gone.
RunRecord run_record(const Workspace& workspace, RunId run);

void set_placement(const Workspace& workspace, RunId run, const Placement& placement);

std::string host_name();

}  // namespace outspan
