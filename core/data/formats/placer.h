#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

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
  // Everywhere that a model's answer stands, in order: as written, or else but for case, accents and spaces, which a
  // tool loses if it rebuilds answers from tokens. A place inside a word counts only if there is no other.
  std::vector<Span> find_all(std::string_view text);

  std::uint32_t offset_of(Span span) const { return offsets_.code_point_of_byte(span.begin); }

 private:
  std::optional<Span> at_byte(std::string_view text, std::size_t byte) const;
  std::size_t byte_counting_crlf_once(std::size_t offset);
  std::optional<Span> find_normalized(std::string_view text, std::optional<std::size_t> near);
  Span with_accents(Span span) const;

  std::string_view passage_;
  Offsets offsets_;
  // Each of these takes a pass over the passage, so it is made when it is first needed.
  std::optional<Normalized> normalized_;
  std::optional<Normalized> unspaced_;
  std::optional<std::vector<std::size_t>> line_ends_;  // each CRLF's offset, counting earlier ones once
};

}  // namespace outspan
