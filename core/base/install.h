#pragma once

#include <string>

#include "core/base/files.h"

namespace outspan {

std::string version();

// A file or folder of resources/, found relative to the running program.
Path resource(const Path& name);

// The same, for one that the work cannot do without. Throws an InputError if it is missing.
Path required_resource(const Path& name);

// The `outspan` program beside the running one.
Path outspan_program();

}  // namespace outspan
