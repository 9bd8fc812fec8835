#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/text/offsets.h"
#include "core/text/tokenizers/normalize.h"

namespace outspan {

// Finds answers in one passage, which must outlive this object. Offsets are a file's: code points, and not trusted.
class Placer {
 public:
  explicit Placer(std::string_view passage) : passage_(passage), offsets_(passage) {}

  // The span at `start`, if the text stands there.
  std::optional<Span> check(std::string_view text, std::int64_t start) const;
  // The span [start, last], if it is the text but for case, punctuation and articles, as MRQA's are.
  std::optional<Span> check_loosely(std::string_view text, std::int64_t start, std::int64_t last) const;
  // Where the text really is: nearest to `start`, or without one, where it first stands as whole words.
  std::optional<Span> find(std::string_view text, std::optional<std::int64_t> start);

  std::uint32_t offset_of(Span span) const { return offsets_.code_point_of_byte(span.begin); }

 private:
  std::optional<Span> at_byte(std::string_view text, std::size_t byte) const;
  std::size_t byte_counting_crlf_once(std::size_t offset) const;
  std::optional<Span> find_normalized(std::string_view text, std::optional<std::size_t> near);

  std::string_view passage_;
  Offsets offsets_;
  std::optional<Normalized> normalized_;
};

}  // namespace outspan
