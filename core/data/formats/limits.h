#pragma once

#include <algorithm>
#include <cstddef>

#include "core/base/error.h"

// What a data file may hold. docs/formats.md states the same.

namespace outspan {

constexpr std::size_t max_data_bytes = 4'000'000'000;  // as stored, and again unpacked
// Real text packs at most some tens of times, so a file that swells far more is refused long before it is unpacked.
constexpr std::size_t max_packing_ratio = 500;
constexpr std::size_t packing_ratio_applies_from = 200'000'000;
constexpr std::size_t max_passage_characters = 2'000'000;
constexpr int max_nesting = 64;

inline std::size_t max_unpacked_bytes(std::size_t packed) {
  return std::clamp(max_packing_ratio * packed, packing_ratio_applies_from, max_data_bytes);
}

[[noreturn]] inline void refuse_unpacked_size(const std::string& origin) {
  throw InputError(strf("{} unpacks to more than the limit of {} or {} times its size; unpack it and split it.", origin,
                        size_text(max_data_bytes), max_packing_ratio));
}

}  // namespace outspan
