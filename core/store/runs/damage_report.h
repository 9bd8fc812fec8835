#pragma once

#include <string>
#include <unordered_map>

#include "core/store/runs/runs.h"

// Shows damaged steps in a run's progress.

namespace outspan {

// What is wrong with each finished step that is damaged.
using DamagedSteps = std::unordered_map<StepId, std::string>;

// Marks the run's damaged steps as failed. Returns what is damaged, which results it costs and the remedy; or nothing.
std::string mark_damage(Run& run, const DamagedSteps& damaged);

// Whether the run's failure is such a text.
bool failed_from_damage(const Run& run);

}  // namespace outspan
