#include "core/data/formats/placer.h"

#include <algorithm>

#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_whole_words(std::string_view text, std::size_t begin, std::size_t end) {
  const auto in_word = [](char32_t character) {
    return (is_letter(character) || is_digit(character)) && !is_ideograph(character);
  };
  return (begin == 0 || !in_word(previous_character(text, begin))) &&
         (end == text.size() || !in_word(next_character(text, end)));
}

std::size_t search(std::string_view text, std::string_view part, std::optional<std::size_t> near) {
  if (near) {
    const std::size_t before = text.rfind(part, *near);
    const std::size_t after = text.find(part, *near);
    if (before == npos || after == npos) return std::min(before, after);
    return *near - before <= after - *near ? before : after;
  }
  const std::size_t first = text.find(part);
  for (std::size_t at = first; at != npos; at = text.find(part, at + 1)) {
    if (is_whole_words(text, at, at + part.size())) return at;
  }
  return first;
}

// Letters and digits only, in lower case and without articles.
std::string essence(std::string_view text) {
  std::string kept;
  for (const Span span : word_spans(text)) {
    const std::string word = lowercase(span.of(text));
    if (word == "a" || word == "an" || word == "the") continue;
    for (std::size_t at = 0; at < word.size();) {
      const char32_t character = next_character(word, at);
      if (is_letter(character) || is_digit(character)) append_character(kept, character);
    }
  }
  return kept;
}

}  // namespace

std::optional<Span> Placer::at_byte(std::string_view text, std::size_t byte) const {
  if (byte > passage_.size() || !passage_.substr(byte).starts_with(text)) return std::nullopt;
  return span_between(byte, byte + text.size());
}

std::optional<Span> Placer::check(std::string_view text, std::int64_t start) const {
  return start < 0 ? std::nullopt : at_byte(text, offsets_.byte_of_code_point(start));
}

std::optional<Span> Placer::check_loosely(std::string_view text, std::int64_t start, std::int64_t last) const {
  if (start < 0 || last < start || last >= offsets_.code_point_of_byte(passage_.size())) return std::nullopt;
  const Span span{offsets_.byte_of_code_point(start), offsets_.byte_of_code_point(last + 1)};
  const std::string_view there = span.of(passage_);
  if (there == text) return span;
  // Files that call themselves MRQA but leave their end out give one character too many.
  if (const auto exact = check(text, start)) return exact;
  // A span that has slipped by one takes in a space, or cuts a word.
  const bool same = trimmed(there).size() == there.size() && !essence(text).empty() && essence(there) == essence(text);
  return same ? std::optional(span) : std::nullopt;
}

std::size_t Placer::byte_counting_crlf_once(std::size_t offset) const {
  std::size_t byte = 0;
  for (; offset > 0 && byte < passage_.size(); --offset) {
    if (passage_.substr(byte).starts_with("\r\n")) ++byte;
    next_character(passage_, byte);
  }
  return byte;
}

std::optional<Span> Placer::find(std::string_view text, std::optional<std::int64_t> start) {
  std::optional<std::size_t> near;
  if (start && *start >= 0) {
    // Offsets in other units drift, and far enough on, the nearest occurrence would be the wrong one.
    const auto offset = static_cast<std::size_t>(*start);
    for (const std::size_t byte :
         {std::size_t{offsets_.byte_of_utf16(offset)}, byte_counting_crlf_once(offset), offset}) {
      if (const auto span = at_byte(text, byte)) return span;
    }
    near = offsets_.byte_of_code_point(offset);
  }
  const std::size_t byte = search(passage_, text, near);
  return byte == npos ? find_normalized(text, near) : span_between(byte, byte + text.size());
}

std::optional<Span> Placer::find_normalized(std::string_view text, std::optional<std::size_t> near) {
  const Normalization how{.isolate_ideographs = false};
  if (!normalized_) normalize(passage_, span_between(0, passage_.size()), how, normalized_.emplace());
  Normalized answer;
  normalize(text, span_between(0, text.size()), how, answer);
  const std::string_view wanted = trimmed(answer.text);
  if (wanted.empty()) return std::nullopt;
  const std::vector<Span>& origins = normalized_->origins;
  if (near) near = std::ranges::lower_bound(origins, *near, {}, &Span::begin) - origins.begin();
  const std::size_t at = search(normalized_->text, wanted, near);
  // "US" is not to be found in "house".
  if (at == npos || !is_whole_words(normalized_->text, at, at + wanted.size())) return std::nullopt;
  Span span = normalized_->origin(at, at + wanted.size());
  for (std::size_t next = span.end; next < passage_.size() && is_mark(next_character(passage_, next));) span.end = next;
  return span;
}

}  // namespace outspan
