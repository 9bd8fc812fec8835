#pragma once

#include <string>
#include <string_view>

namespace outspan {

inline bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1F\x8B");
}

// Throws InputError, naming `origin`, if the bytes are damaged or unpack past the limits.
std::string gunzip(std::string_view packed, const std::string& origin);

}  // namespace outspan
