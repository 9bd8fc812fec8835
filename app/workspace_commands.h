#pragma once

#include <functional>

#include "core/store/worker.h"

// What run, work and results share.

namespace outspan {

Engines torch_engines();

// Writes a table for each split to standard output.
void print_results(const Snapshot& snapshot, const std::function<bool(const Run&)>& wanted);

}  // namespace outspan
