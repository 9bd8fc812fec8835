#pragma once

#include <format>
#include <string>
#include <string_view>

namespace outspan {

std::string format_erased(std::string_view pattern, std::format_args arguments);

// std::format, with its machinery compiled once instead of in every file that writes a message.
template <class... Arguments>
std::string strf(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
  return format_erased(pattern.get(), std::make_format_args(arguments...));
}

// "45 s", "12 min" or "3 h 20 min".
std::string duration_text(double seconds);

// "812 B", "3.4 MB" or "1.2 GB".
std::string size_text(double bytes);

}  // namespace outspan
