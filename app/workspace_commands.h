#pragma once

#include "core/report/score_table.h"
#include "core/store/runs/worker.h"

// What run, work and results share.

namespace outspan {

Engines torch_engines();

// Writes a table for each split to standard output.
void print_results(std::span<const ScoreLine> lines);

std::vector<ScoreLine> lines_of(const std::vector<ModelScores>& rows);

}  // namespace outspan
