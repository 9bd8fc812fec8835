#pragma once

#include <sys/resource.h>

#include "core/base/format.h"

namespace outspan::test {

// Of this process so far: "185 MB".
inline std::string peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return size_text(1024.0 * static_cast<double>(usage.ru_maxrss));
}

}  // namespace outspan::test
