#pragma once

#include <string>

#include "core/base/files.h"

// What the paths in an experiment file mean. Relative ones start at `folder`.

namespace outspan {

// Absolute. "~/" is the home folder, and "outspan:" that of the shipped files.
Path resolve_path(const std::string& text, const Path& folder);

// A Hub name as it is, or a folder made absolute. A folder wins over a Hub name, as in Transformers.
std::string resolve_model(const std::string& text, const Path& folder);

}  // namespace outspan
