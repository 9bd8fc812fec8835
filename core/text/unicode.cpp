#include "core/text/unicode.h"

#include <utf8proc.h>

#include <array>

namespace outspan {
namespace {

utf8proc_category_t category(char32_t character) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(character));
}

bool is_cased(char32_t character) {
  return category(character) >= UTF8PROC_CATEGORY_LU && category(character) <= UTF8PROC_CATEGORY_LT;
}

}  // namespace

char32_t next_character(std::string_view text, std::size_t& at) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at);
  if (*bytes < 0x80) {
    ++at;
    return *bytes;
  }
  utf8proc_int32_t character = 0;
  const auto size = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size() - at), &character);
  at += size > 0 ? size : 1;
  return size > 0 ? character : 0xFFFD;
}

char32_t previous_character(std::string_view text, std::size_t& at) {
  do {
    --at;
  } while (at > 0 && is_continuation(text[at]));
  std::size_t from = at;
  return next_character(text, from);
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) return text.push_back(static_cast<char>(character));
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

bool is_space(char32_t character) {
  if (character < 0x80) return (character >= '\t' && character <= '\r') || (character >= 0x1C && character <= ' ');
  const auto kind = category(character);
  return character == 0x85 || (kind >= UTF8PROC_CATEGORY_ZS && kind <= UTF8PROC_CATEGORY_ZP);
}

bool is_white_space(char32_t character) {
  return is_space(character) && (character < 0x1C || character > 0x1F);
}

bool is_punctuation(char32_t character) {
  if (character < 0x80) return character > ' ' && character < 0x7F && !is_letter(character) && !is_digit(character);
  const auto kind = category(character);
  return kind >= UTF8PROC_CATEGORY_PC && kind <= UTF8PROC_CATEGORY_PO;
}

bool is_letter(char32_t character) {
  if (character < 0x80) return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
  const auto kind = category(character);
  return kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_LO;
}

bool is_digit(char32_t character) {
  if (character < 0x80) return character >= '0' && character <= '9';
  const auto kind = category(character);
  return kind >= UTF8PROC_CATEGORY_ND && kind <= UTF8PROC_CATEGORY_NO;
}

bool is_upper(char32_t character) {
  if (character < 0x80) return character >= 'A' && character <= 'Z';
  return category(character) == UTF8PROC_CATEGORY_LU || category(character) == UTF8PROC_CATEGORY_LT;
}

bool is_mark(char32_t character) {
  return character >= 0x80 && category(character) >= UTF8PROC_CATEGORY_MN &&
         category(character) <= UTF8PROC_CATEGORY_ME;
}

bool is_ideograph(char32_t character) {
  if (character < 0x3400) return false;
  const auto within = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
  return within(0x4E00, 0x9FFF) || within(0x3400, 0x4DBF) || within(0xF900, 0xFAFF) || within(0x20000, 0x2A6DF) ||
         within(0x2A700, 0x2B81F) || within(0x2B920, 0x2CEAF) || within(0x2F800, 0x2FA1F);
}

std::size_t white_space_after(std::string_view text, std::size_t at) {
  for (std::size_t next = at; at < text.size() && is_white_space(next_character(text, next));) at = next;
  return at;
}

std::size_t white_space_before(std::string_view text, std::size_t at) {
  for (std::size_t before = at; at > 0 && is_white_space(previous_character(text, before));) at = before;
  return at;
}

bool has_letter(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (is_letter(next_character(text, at))) return true;
  }
  return false;
}

void append_lowercase(std::string& text, char32_t character) {
  if (character < 0x80) return text.push_back(static_cast<char>(is_upper(character) ? character | 0x20 : character));
  append_character(text, utf8proc_tolower(static_cast<utf8proc_int32_t>(character)));
  // The dotted capital I is the one letter whose lower case is two characters.
  if (character == U'İ') append_character(text, 0x307);
}

std::string lowercase(std::string_view text) {
  std::string lower;
  lower.reserve(text.size());
  char32_t before = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    std::size_t ahead = at;
    const bool final_sigma =
        character == U'Σ' && is_cased(before) && (at == text.size() || !is_cased(next_character(text, ahead)));
    append_lowercase(lower, final_sigma ? U'ς' : character);
    if (!is_mark(character)) before = character;
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t at = 0; !text.empty() && is_space(next_character(text, at)); at = 0) text.remove_prefix(at);
  for (std::size_t at = text.size(); at > 0 && is_space(previous_character(text, at));) text = text.substr(0, at);
  return text;
}

Span trimmed(Span part, std::string_view text) {
  const std::string_view words = trimmed(part.of(text));
  const auto begin = static_cast<std::uint32_t>(words.data() - text.data());
  return {begin, begin + static_cast<std::uint32_t>(words.size())};
}

}  // namespace outspan
