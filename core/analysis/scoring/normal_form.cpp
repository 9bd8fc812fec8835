#include <algorithm>

#include "core/analysis/scoring/language.h"
#include "core/text/unicode.h"

// Applies a language's rules to text.

namespace outspan {
namespace {

using Unit = Language::Unit;

bool is_ascii_punctuation(char32_t c) {
  return (c >= '!' && c <= '/') || (c >= ':' && c <= '@') || (c >= '[' && c <= '`') || (c >= '{' && c <= '~');
}

bool is_removed(char32_t character, Language::Punctuation removed) {
  if (removed == Language::Punctuation::none) return false;
  if (character < 0x80) return is_ascii_punctuation(character);
  return removed == Language::Punctuation::all && is_unicode_punctuation(character);
}

// MLQA's range, which leaves out the rare characters of later blocks.
bool is_common_han(char32_t character) {
  return character >= 0x4E00 && character <= 0x9FA5;
}

std::string without_punctuation(std::string_view text, const Language& language) {
  std::string kept;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (language.separators.find(character) != std::u32string::npos) {
      kept += ' ';
    } else if (!is_removed(character, language.removed)) {
      append_character(kept, character);
    }
  }
  while (!language.full_stop.empty() && kept.ends_with(language.full_stop)) {
    kept.resize(kept.size() - language.full_stop.size());
  }
  return kept;
}

// A word ends where Python's \b says, which may be at a curly quote or a dash as well as at a space.
std::size_t word_end(std::string_view text, std::size_t at) {
  for (std::size_t next = at; at < text.size(); at = next) {
    const char32_t character = next_character(text, next);
    if (!is_letter(character) && !is_digit(character)) break;
  }
  return at;
}

// Overwrites each article with spaces.
void blank_articles(std::string& text, const Language& language) {
  const auto blank = [&](std::size_t at, std::size_t size) { text.replace(at, size, size, ' '); };
  if (const std::string& joined = language.joined_article; !joined.empty()) {
    for (auto at = text.find(joined); at != std::string::npos; at = text.find(joined, at)) blank(at, joined.size());
  }
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = word_end(text, at);
    const std::string_view word = std::string_view(text).substr(at, end - at);
    if (std::ranges::count(language.articles, word) > 0) blank(at, word.size());
    at = end;
    if (at < text.size()) next_character(text, at);
  }
}

std::string with_single_spaces(std::string_view text, Unit unit) {
  std::string spaced;
  bool gap = false;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (is_space(character)) {
      gap = true;
      continue;
    }
    const bool alone = unit == Unit::word_or_han && is_common_han(character);
    if ((gap || alone) && !spaced.empty()) spaced += ' ';
    append_character(spaced, character);
    gap = alone;
  }
  return spaced;
}

bool is_written_without_spaces(Script script) {
  return script == Script::han || script == Script::kana;
}

}  // namespace

std::string normalize_answer(std::string_view text, const Language& language) {
  std::string bare = without_punctuation(lowercase(text), language);
  blank_articles(bare, language);
  return with_single_spaces(bare, language.unit);
}

std::vector<std::string_view> units_of(std::string_view normalized, const Language& language) {
  const bool by_word = language.unit == Unit::word || language.unit == Unit::word_or_han;
  std::vector<std::string_view> units;
  for (std::size_t at = 0; at < normalized.size();) {
    const std::size_t begin = at;
    const bool space = next_character(normalized, at) == ' ';
    if (space && language.unit != Unit::character_or_space) continue;
    if (by_word) at = std::min(normalized.find(' ', at), normalized.size());
    units.push_back(normalized.substr(begin, at - begin));
  }
  return units;
}

std::int32_t count_words(std::string_view text, const Language& language) {
  const bool unspaced = is_written_without_spaces(language.script);
  std::int32_t words = 0;
  bool inside = false;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    // Without spaces, a mark such as "。" is not attached to a word, and would count as one.
    if (unspaced && is_unicode_punctuation(character)) continue;
    const bool alone = unspaced && is_written_without_spaces(script_of(character));
    const bool space = is_space(character);
    words += alone || (!space && !inside);
    inside = !space && !alone;
  }
  return words;
}

}  // namespace outspan
