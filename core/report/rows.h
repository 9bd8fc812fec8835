#pragma once

#include <span>

#include "core/report/evidence.h"
#include "core/report/model_scores.h"
#include "core/store/answers/imports.h"

// Rows, as yet without their names and letters. For core/report only.

namespace outspan {

// `results` are the run's.
std::vector<ModelScores> run_rows(const Run& run, std::span<const Result> results, Evidence& evidence);

// It joins the first of `splits` that has the same questions. Throws Error if its files cannot be read.
ModelScores import_row(const StoredImport& import, const std::vector<const Split*>& splits, Evidence& evidence);

}  // namespace outspan
