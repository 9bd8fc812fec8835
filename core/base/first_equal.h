#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace outspan {

// For each text, the index of the first one that equals it.
std::vector<std::uint32_t> first_equal_texts(const std::vector<std::string_view>& texts);

}  // namespace outspan
