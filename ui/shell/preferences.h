#pragma once

#include <vector>

#include "core/store/workspace.h"
#include "ui/common/theme/theme.h"

// What the window remembers about its user, whatever the workspace.

namespace outspan {

// Those that still exist, the latest first.
std::vector<Path> recent_workspaces();
void add_recent_workspace(const Path& folder);

Theme preferred_theme();
void set_preferred_theme(Theme theme);

// The user's own copy of the shipped sample, made on first use.
Workspace sample_workspace();

// Makes a workspace only in a folder that is new or empty, so that a slip does not litter a folder of data.
Workspace open_or_start_workspace(const Path& folder);

}  // namespace outspan
