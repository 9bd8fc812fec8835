#pragma once

#include <string_view>

namespace outspan {

// The writing systems that scoring has to tell apart. `south_east_asian` is Thai, Lao, Burmese and Khmer.
enum class Script { other, han, kana, hangul, arabic, devanagari, south_east_asian };

Script script_of(char32_t character);

// The script of the first character that is not `other`. Japanese mixes kana with Han, so any kana makes it `kana`.
Script script_of(std::string_view text);

// In one of Unicode's punctuation categories, which leave out symbols such as "$" and "+".
bool is_unicode_punctuation(char32_t character);

}  // namespace outspan
