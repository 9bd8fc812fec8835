#pragma once

#include "core/base/reporter.h"
#include "core/experiment/plan/plan.h"
#include "core/store/workspace.h"

namespace outspan {

// Writes the course's CSV for each model and seed of a finished run, on each group that its plan submits, as
// runs/N/submissions/GROUP/MODEL.csv.
void write_submissions(const Workspace& workspace, RunId run, const Plan& plan, const Reporter& reporter);

}  // namespace outspan
