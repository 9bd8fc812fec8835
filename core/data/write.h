#pragma once

#include "core/base/files.h"
#include "core/data/dataset.h"

namespace outspan {

// SQuAD JSON, which reads back as the same dataset (but named after the file) with nothing repaired.
// Questions keep their order. An answer that has no span gets `answer_start` -1.
void write_squad(const Path& file, const Dataset& dataset);

// Receives some passages and their questions, which are in the passages' order.
using DatasetSink = std::function<void(const Dataset& part)>;

// The same for a dataset too large to hold, which `produce` hands over in parts.
void write_squad_parts(const Path& file, bool has_unanswerable, const std::function<void(const DatasetSink&)>& produce);

}  // namespace outspan
