#pragma once

#include "core/store/workspace.h"

// Whether a workspace is the user's copy of the shipped sample.

namespace outspan {

inline void mark_as_sample(const Workspace& workspace) {
  workspace.set_setting("sample", "yes");
}

inline bool is_sample(const Workspace& workspace) {
  return !workspace.setting("sample").empty();
}

}  // namespace outspan
