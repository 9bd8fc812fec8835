#include "core/text/segments.h"

#include <algorithm>
#include <array>

#include "core/text/offsets.h"
#include "core/text/scripts.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr auto abbreviations = std::to_array<std::string_view>(
    {"Mr", "Mrs", "Ms",  "Dr",  "Prof", "St",  "Mt",   "Ft",  "Rev", "Hon", "Gen", "Col",  "Capt",
     "Lt", "Sgt", "Maj", "Adm", "Sen",  "Rep", "Gov",  "No",  "Nos", "Vol", "Fig", "vs",   "cf",
     "pp", "ca",  "Jan", "Feb", "Aug",  "Sep", "Sept", "Oct", "Nov", "Dec", "Pt",  "Bros", "approx"});

bool is_among(char32_t character, std::u32string_view characters) {
  return characters.find(character) != std::u32string_view::npos;
}

char32_t character_at(std::string_view text, std::size_t at) {
  return at < text.size() ? next_character(text, at) : 0;
}

template <class Test>
std::size_t skip(std::string_view text, std::size_t at, Test test) {
  for (std::size_t next = at; at < text.size() && test(next_character(text, next));) at = next;
  return at;
}

// Whether the point at `at` closes a title, an initial or the like, as in "Dr.", "J." and "U.S."
bool closes_abbreviation(std::string_view text, std::size_t at) {
  std::size_t begin = at;
  std::size_t letters = 0;
  for (std::size_t before = at; before > 0 && is_letter(previous_character(text, before)); ++letters) begin = before;
  const bool possessive_or_unit = begin > 0 && (text[begin - 1] == '\'' || is_digit(text[begin - 1]));
  return (letters == 1 && !possessive_or_unit) ||
         std::ranges::find(abbreviations, text.substr(begin, at - begin)) != abbreviations.end();
}

// Where the sentence ends if the character in [at, next) ends it, else 0.
std::size_t sentence_end(std::string_view text, char32_t character, std::size_t at, std::size_t next) {
  if (character == '\n') {
    const std::size_t after = skip(text, next, [](char32_t c) { return c != '\n' && is_space(c); });
    return character_at(text, after) == '\n' ? after : 0;
  }
  if (is_letter(character) || !is_among(character, U".!?…。！？।؟")) return 0;
  const std::size_t end = skip(text, next, [](char32_t c) { return is_among(c, U"\"')]”’»」』"); });
  if (is_among(character, U"。！？।؟")) return end;
  if (!is_space(character_at(text, end))) return 0;
  const char32_t opener = character_at(text, skip(text, end, is_space));
  const bool has_capitals = script_of(opener) == Script::other;
  const bool small_letter = is_letter(opener) && has_capitals && !is_upper(opener);
  if (small_letter || is_among(opener, U".,;:!?")) return 0;
  return character == '.' && closes_abbreviation(text, at) ? 0 : end;
}

bool in_word(char32_t character) {
  return (is_letter(character) || is_digit(character) || is_mark(character)) && !is_ideograph(character);
}

// Whether the character at `at` joins the word that ends there to what follows.
bool joins(std::string_view text, std::size_t& at) {
  std::size_t next = at;
  const char32_t joint = next_character(text, next);
  const bool joined = is_among(joint, U"-'’")
                          ? in_word(character_at(text, next))
                          : is_among(joint, U".,") && is_digit(character_at(text, next)) && is_digit(text[at - 1]);
  if (joined) at = next;
  return joined;
}

}  // namespace

std::vector<Span> sentence_spans(std::string_view text) {
  std::vector<Span> sentences;
  std::size_t begin = 0;
  const auto close = [&](std::size_t end) {
    const std::string_view sentence = trimmed(text.substr(begin, end - begin));
    const std::size_t first = sentence.data() - text.data();
    if (!sentence.empty()) sentences.push_back(span_between(first, first + sentence.size()));
    begin = end;
  };
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    const char32_t character = next_character(text, next);
    if (const std::size_t end = sentence_end(text, character, at, next)) {
      close(end);
      next = end;
    }
  }
  close(text.size());
  return sentences;
}

std::vector<Span> word_spans(std::string_view text) {
  std::vector<Span> words;
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    const char32_t character = next_character(text, next);
    if (!is_letter(character) && !is_digit(character)) continue;
    if (!is_ideograph(character)) {
      do {
        next = skip(text, next, in_word);
      } while (next < text.size() && joins(text, next));
    }
    words.push_back(span_between(at, next));
  }
  return words;
}

}  // namespace outspan
