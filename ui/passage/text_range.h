#pragma once

#include <algorithm>

namespace outspan {

// UTF-16 units [begin, end) of a text.
struct TextRange {
  int begin = 0;
  int end = 0;

  int size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool contains(TextRange other) const { return begin <= other.begin && other.end <= end; }
  TextRange shared_with(TextRange other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  bool overlaps(TextRange other) const { return !shared_with(other).empty(); }
  bool operator==(const TextRange&) const = default;
};

}  // namespace outspan
