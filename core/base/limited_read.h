#pragma once

#include <string>
#include <string_view>

#include "core/base/files.h"

namespace outspan {

// As read_file, but throws InputError, which ends in `remedy`, for more than `limit` bytes. A regular file's size is
// checked before any of it is read. `inspect` sees the first piece, and may throw to spare reading the rest.
std::string read_at_most(const Path& path, std::size_t limit, std::string_view remedy, const ByteSink& inspect = {});

}  // namespace outspan
