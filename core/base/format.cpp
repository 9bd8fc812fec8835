#include "core/base/format.h"

#include <cmath>

namespace outspan {

std::string format_erased(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string duration_text(double seconds) {
  if (seconds < 90) return strf("{:.0f} s", seconds);
  const long minutes = std::lround(seconds / 60);
  return minutes < 90 ? strf("{} min", minutes) : strf("{} h {} min", minutes / 60, minutes % 60);
}

std::string size_text(double bytes) {
  if (bytes < 1e3) return strf("{:.0f} B", bytes);
  if (bytes < 1e6) return strf("{:.0f} kB", bytes / 1e3);
  return bytes < 1e9 ? strf("{:.1f} MB", bytes / 1e6) : strf("{:.1f} GB", bytes / 1e9);
}

}  // namespace outspan
