#pragma once

#include <string_view>

namespace outspan {

// Ends the description of a CPU that stands in for a GPU. Steps log that description, and the window reads it there.
constexpr std::string_view fallback_mark = " (no usable GPU)";

}  // namespace outspan
