#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace outspan {

// Bytes [begin, end) of a UTF-8 text. Files count code points and Qt counts UTF-16 units; offsets.h converts.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::uint32_t size() const { return end - begin; }
  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  std::string_view of(std::string_view text) const { return text.substr(begin, size()); }
  auto operator<=>(const Span&) const = default;
};

}  // namespace outspan
