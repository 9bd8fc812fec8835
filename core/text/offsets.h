#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace outspan {

// Converts positions in one UTF-8 text, which must outlive this object. Building is one pass, and a conversion takes
// constant or logarithmic time. A position past the end gives the end; one inside a character gives its start.
class Offsets {
 public:
  explicit Offsets(std::string_view text);

  std::uint32_t code_point_of_byte(std::size_t byte) const;
  std::uint32_t byte_of_code_point(std::size_t code_point) const;
  std::uint32_t utf16_of_byte(std::size_t byte) const;
  std::uint32_t byte_of_utf16(std::size_t unit) const;

 private:
  struct Position {
    std::uint32_t byte = 0;
    std::uint32_t code_point = 0;
    std::uint32_t utf16 = 0;
  };
  Position after(Position at) const;
  Position find(std::uint32_t Position::* unit, std::size_t value) const;

  std::string_view text_;
  std::vector<Position> marks_;  // one every few dozen bytes; none for ASCII, where all units agree
};

inline Span span_between(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

std::size_t count_code_points(std::string_view text);

// The byte at which `text` stops being UTF-8, if it does.
std::optional<std::size_t> find_invalid_utf8(std::string_view text);

// A text file's bytes without their byte-order mark. Throws InputError, naming `origin` and the line, unless UTF-8.
std::string_view utf8_text(std::string_view bytes, const std::string& origin);

}  // namespace outspan
