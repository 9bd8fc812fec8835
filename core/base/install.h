#pragma once

#include <string>

#include "core/base/files.h"

namespace outspan {

std::string version();

// A file or folder of resources/, found relative to the running program.
Path resource(const Path& name);

// The `outspan` program beside the running one.
Path outspan_program();

}  // namespace outspan
