#pragma once

#include <optional>

#include "core/store/workspace.h"

namespace outspan {

// How long a run was worked on, over all its starts, by the times in its log. Its steps' times would add up to more,
// since they may have been done side by side, or by an earlier run. Nothing if it has no log.
std::optional<double> worked_seconds(const Workspace& workspace, RunId run);

}  // namespace outspan
