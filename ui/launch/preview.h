#pragma once

#include <string>

#include "core/report/estimate.h"

namespace outspan {

// The `outspan run` command that does the same, quoted for a shell.
std::string run_command(const Path& file, const Workspace& workspace, const Placement& placement);

}  // namespace outspan
