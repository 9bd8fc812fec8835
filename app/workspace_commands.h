#pragma once

#include "core/report/report.h"
#include "core/store/runs/worker.h"

// What run, work and results share.

namespace outspan {

Engines torch_engines();

// Writes a table for each split to standard output, with differences from the models that `against` names.
void print_results(const Workspace& workspace, const std::vector<ModelScores>& rows, const Names& against = {});

}  // namespace outspan
