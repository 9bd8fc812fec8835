#pragma once

#include "core/data/dataset.h"
#include "core/data/probe/probe.h"

namespace outspan {

// An edited copy of each question that the test applies to, in order. A copy names its source.
Dataset probe_dataset(const Dataset& dataset, const Probe& probe);

}  // namespace outspan
