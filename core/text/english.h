#pragma once

#include <string_view>
#include <vector>

#include "core/base/names.h"
#include "core/text/span.h"

namespace outspan {

// What spelling alone tells about English words.

// For a lower-case word: a function word, or a number in letters.
bool is_stop_word(std::string_view word);

// The text's other words, in lower case and in order.
Names content_words(std::string_view text);

enum class PhraseKind : std::uint8_t { number, date, name, phrase };
inline Names names_of(PhraseKind) {
  return {"number", "date", "name", "phrase"};
}

// A short text, such as an answer, is a date if it holds a month, a weekday or a year; else a number if it holds one
// among at most four words; else a name if all but its function words have capitals.
PhraseKind kind_of_phrase(std::string_view text);

struct Entity {
  Span span;
  PhraseKind kind = PhraseKind::name;
};

// The dates, numbers in digits and names of a text, in order. A name is a run of words with capitals. A sentence's
// first word counts only if it begins a longer name, or has a capital inside a sentence too.
std::vector<Entity> find_entities(std::string_view text);

}  // namespace outspan
