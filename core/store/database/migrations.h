#pragma once

#include <span>

namespace outspan {

// SQL scripts. The first N of them, run in turn on an empty database, make a workspace of format N.
std::span<const char* const> workspace_migrations();

}  // namespace outspan
