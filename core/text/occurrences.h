#pragma once

#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace outspan {

// Where whole words of `text` spell `phrase`, whatever their case and spacing.
std::vector<Span> occurrences(std::string_view text, std::string_view phrase);

}  // namespace outspan
