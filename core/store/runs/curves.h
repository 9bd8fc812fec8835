#pragma once

#include <string>
#include <vector>

#include "core/experiment/steps/events.h"
#include "core/store/workspace.h"

// A log's points, in order of update, as of the last Monitor::refresh. `log` is a Trial::log or a step's id.

namespace outspan {

std::vector<Updated> updates_of(const Workspace& workspace, const std::string& log);

// The answers of each are in steps() / log / Evaluated::predictions.
std::vector<Evaluated> evaluations_of(const Workspace& workspace, const std::string& log);

}  // namespace outspan
