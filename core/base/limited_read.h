#pragma once

#include <string>
#include <string_view>

#include "core/base/files.h"

namespace outspan {

// As read_file, but throws InputError, which ends in `remedy`, for more than `limit` bytes. A regular file's size is
// checked before any of it is read.
std::string read_at_most(const Path& path, std::size_t limit, std::string_view remedy);

}  // namespace outspan
