#pragma once

#include <string>
#include <string_view>

namespace outspan {

// The character at byte `at`, which moves past it. A byte that is not UTF-8 reads as U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);
void append_character(std::string& text, char32_t character);

// As Python's str.isspace.
bool is_space(char32_t character);
bool is_letter(char32_t character);
bool is_digit(char32_t character);
bool is_upper(char32_t character);

bool has_letter(std::string_view text);
// As Python's str.lower.
std::string lowercase(std::string_view text);
// Without the spaces at either end.
std::string_view trimmed(std::string_view text);

}  // namespace outspan
