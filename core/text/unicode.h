#pragma once

#include <string>
#include <string_view>

#include "core/text/span.h"

namespace outspan {

// The character at byte `at`, which moves past it. A byte that is not UTF-8 reads as U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);
// The character before byte `at`, which moves to its start.
char32_t previous_character(std::string_view text, std::size_t& at);
// Whether a byte is a later one of its character.
inline bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

void append_character(std::string& text, char32_t character);
void append_lowercase(std::string& text, char32_t character);

// As Python's str.isspace.
bool is_space(char32_t character);
// Unicode's White_Space, which lacks four ASCII separators that is_space has.
bool is_white_space(char32_t character);
// With every ASCII symbol, "$" and "+" too, as BERT has it.
bool is_punctuation(char32_t character);
bool is_letter(char32_t character);
bool is_digit(char32_t character);
bool is_upper(char32_t character);
// A combining accent.
bool is_mark(char32_t character);
// In the ranges that BERT takes for Chinese characters.
bool is_ideograph(char32_t character);

// Where the run of white space that starts at byte `at` ends, and where the one that ends there starts.
std::size_t white_space_after(std::string_view text, std::size_t at);
std::size_t white_space_before(std::string_view text, std::size_t at);

bool has_letter(std::string_view text);
// As Python's str.lower.
std::string lowercase(std::string_view text);
// Without the spaces at either end.
std::string_view trimmed(std::string_view text);
// The same for a part of `text`.
Span trimmed(Span part, std::string_view text);

}  // namespace outspan
