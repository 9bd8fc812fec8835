#pragma once

#include "core/base/files.h"
#include "core/data/dataset.h"

namespace outspan {

// SQuAD JSON, which reads back as the same dataset (but named after the file) with nothing repaired.
// Questions keep their order. An answer that has no span gets `answer_start` -1.
void write_squad(const Path& file, const Dataset& dataset);

}  // namespace outspan
