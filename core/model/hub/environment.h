#pragma once

#include <optional>
#include <string>

#include "core/base/files.h"

namespace outspan {

// An environment variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

// As in Python, a leading ~ is the home folder.
Path expand_home(const std::string& text);

// The file or folder that a variable names, with ~ expanded.
Path folder_setting(const char* name, const Path& otherwise);

// XDG_CACHE_HOME, or ~/.cache.
Path user_cache_folder();

}  // namespace outspan
