#include "core/data/formats/placer.h"

#include <algorithm>
#include <cstring>

#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_whole_words(std::string_view text, std::size_t begin, std::size_t end) {
  // Chinese and Japanese put no spaces between words, and Korean none before a particle. All start at U+2E80.
  const auto in_word = [](char32_t c) { return c < 0x2E80 && (is_letter(c) || is_digit(c)); };
  const bool joined_before = begin > 0 && in_word(previous_character(text, begin));
  const bool joined_after = end < text.size() && in_word(next_character(text, end));
  return !joined_before && !joined_after;
}

// As text.find, which is several times slower on a long passage.
std::size_t next_place(std::string_view text, std::string_view part, std::size_t from) {
  if (from > text.size()) return npos;
  const void* found = ::memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : npos;
}

std::vector<Span> all_places(std::string_view text, std::string_view part) {
  std::vector<Span> places;
  if (part.empty()) return places;
  for (auto at = next_place(text, part, 0); at != npos; at = next_place(text, part, at + part.size())) {
    places.push_back(span_between(at, at + part.size()));
  }
  return places;
}

std::size_t search(std::string_view text, std::string_view part, std::optional<std::size_t> near) {
  const std::size_t first = next_place(text, part, 0);
  if (first == npos) return npos;
  if (near) {
    const std::size_t before = text.rfind(part, *near);
    const std::size_t after = next_place(text, part, *near);
    if (before == npos || after == npos) return std::min(before, after);
    return *near - before <= after - *near ? before : after;
  }
  for (std::size_t at = first; at != npos; at = next_place(text, part, at + 1)) {
    if (is_whole_words(text, at, at + part.size())) return at;
  }
  return first;
}

// In lower case, without accents, and with single spaces.
Normalized normalized(std::string_view text) {
  Normalized result;
  normalize(text, span_between(0, text.size()), {.isolate_ideographs = false}, result);
  return result;
}

Normalized unspaced(std::string_view text) {
  const Normalized spaced = normalized(text);
  Normalized result;
  for (std::size_t at = 0; at < spaced.text.size(); ++at) {
    if (spaced.text[at] == ' ') continue;
    result.text += spaced.text[at];
    result.origins.push_back(spaced.origins[at]);
  }
  return result;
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

std::size_t Placer::byte_counting_crlf_once(std::size_t offset) {
  if (!line_ends_) {
    line_ends_.emplace();
    for (const Span crlf : all_places(passage_, "\r\n")) line_ends_->push_back(offset_of(crlf) - line_ends_->size());
  }
  const auto earlier_lines = std::ranges::lower_bound(*line_ends_, offset) - line_ends_->begin();
  return offsets_.byte_of_code_point(offset + earlier_lines);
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
  if (!normalized_) normalized_ = normalized(passage_);
  const Normalized answer = normalized(text);
  const std::string_view wanted = trimmed(answer.text);
  if (wanted.empty()) return std::nullopt;
  const std::vector<Span>& origins = normalized_->origins;
  if (near) near = std::ranges::lower_bound(origins, *near, {}, &Span::begin) - origins.begin();
  const std::size_t at = search(normalized_->text, wanted, near);
  // "US" is not to be found in "house".
  if (at == npos || !is_whole_words(normalized_->text, at, at + wanted.size())) return std::nullopt;
  return with_accents(normalized_->origin(at, at + wanted.size()));
}

std::vector<Span> Placer::find_all(std::string_view text) {
  text = trimmed(text);
  std::vector<Span> places = all_places(passage_, text);
  if (places.empty() && !text.empty()) {
    if (!unspaced_) unspaced_ = unspaced(passage_);
    for (const Span found : all_places(unspaced_->text, unspaced(text).text)) {
      places.push_back(with_accents(unspaced_->origin(found.begin, found.end)));
    }
  }
  // "art" was not taken from "part" if it also stands alone.
  std::vector<Span> whole = places;
  std::erase_if(whole, [&](Span place) { return !is_whole_words(passage_, place.begin, place.end); });
  return whole.empty() ? places : whole;
}

// Normalising drops the combining accents on a span's last letter.
Span Placer::with_accents(Span span) const {
  for (std::size_t next = span.end; next < passage_.size(); span.end = next) {
    if (!is_mark(next_character(passage_, next))) break;
  }
  return span;
}

}  // namespace outspan
