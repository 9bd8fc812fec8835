#pragma once

#include "core/report/report.h"
#include "core/store/answers/imports.h"
#include "core/store/labels/labels.h"

namespace outspan {

// Every model's stored answers to a split, set against the labels now in force. No model runs, and the results that
// the old labels gave stay. store_import() keeps them, as a split such as "ood_val, labels 2", and each model keeps its
// warnings. Throws InputError if every question is excluded.
PendingImport rescored(const Workspace& workspace, const Report& report, const Catalogue& catalogue, const Split& split,
                       const Labels& labels);

}  // namespace outspan
