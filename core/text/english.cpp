#include "core/text/english.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_set>

#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using WordSet = std::unordered_set<std::string_view>;

WordSet word_set(std::string_view list) {
  WordSet words;
  for (const auto word : std::views::split(list, ' ')) words.emplace(word.begin(), word.end());
  return words;
}

bool is_function_word(std::string_view word) {
  static const WordSet words = word_set(
      "a about above after again against all also although am among an and another any are around as at be because "
      "been before being below between both but by can could did do does doing done down during each either else ever "
      "every few for from further had has have having he her here hers herself him himself his how however i if in "
      "into is it its itself just least less many may me might more most much must my myself neither never no none "
      "nor not now of off on once only onto or other others our ours ourselves out over own per same shall she should "
      "since so some such than that the their theirs them themselves then there these they this those though through "
      "thus till to too toward towards under unless until up upon us very via was we were what when where whether "
      "which while who whom whose why will with within without would yet you your yours yourself yourselves");
  return words.contains(word);
}

bool is_number_word(std::string_view word) {
  static const WordSet words = word_set(
      "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
      "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million "
      "billion trillion first second third");
  return words.contains(word);
}

bool is_calendar_word(std::string_view word) {
  static const WordSet words = word_set(
      "January February March April May June July August September October November December "
      "Monday Tuesday Wednesday Thursday Friday Saturday Sunday");
  return words.contains(word);
}

char32_t first_character(std::string_view word) {
  std::size_t at = 0;
  return next_character(word, at);
}

bool has_capital(std::string_view word) {
  return is_upper(first_character(word));
}

bool is_figure(std::string_view word) {
  return is_digit(first_character(word));
}

// "1066", "2024" or "1960s".
bool is_year(std::string_view word) {
  if (word.ends_with('s')) word.remove_suffix(1);
  const bool digits = word.size() == 4 && word.find_first_not_of("0123456789") == std::string_view::npos;
  return digits && word >= "1000" && word < "2100";
}

// "Tom's" is the name Tom.
Span without_possessive(Span word, std::string_view text) {
  for (const std::string_view ending : {"'s", "’s"}) {
    if (word.size() > ending.size() && word.of(text).ends_with(ending)) word.end -= ending.size();
  }
  return word;
}

struct SentenceWord {
  Span span;
  bool first = false;  // of its sentence
};

std::vector<SentenceWord> words_in_sentences(std::string_view text) {
  const std::vector<Span> sentences = sentence_spans(text);
  std::vector<SentenceWord> words;
  std::size_t begun = 0;
  for (const Span word : word_spans(text)) {
    const std::size_t before = begun;
    while (begun < sentences.size() && sentences[begun].begin <= word.begin) ++begun;
    words.push_back({without_possessive(word, text), begun > before});
  }
  return words;
}

}  // namespace

bool is_stop_word(std::string_view word) {
  return is_function_word(word) || is_number_word(word);
}

Names content_words(std::string_view text) {
  Names words;
  for (const Span word : word_spans(text)) {
    if (std::string lower = lowercase(word.of(text)); !is_stop_word(lower)) words.push_back(std::move(lower));
  }
  return words;
}

PhraseKind kind_of_phrase(std::string_view text) {
  const std::vector<Span> words = word_spans(text);
  const auto any = [&](auto&& holds) {
    return std::ranges::any_of(words, [&](Span word) { return holds(word.of(text)); });
  };
  constexpr std::size_t longest_date = 6;
  constexpr std::size_t longest_number = 4;
  if (words.size() <= longest_date && (any(is_calendar_word) || any(is_year))) return PhraseKind::date;
  const auto counts = [](std::string_view word) { return is_figure(word) || is_number_word(lowercase(word)); };
  if (words.size() <= longest_number && any(counts)) return PhraseKind::number;
  const auto common = [](std::string_view word) { return !has_capital(word) && !is_function_word(word); };
  const auto proper = [](std::string_view word) { return has_capital(word) && !is_function_word(lowercase(word)); };
  return any(proper) && !any(common) ? PhraseKind::name : PhraseKind::phrase;
}

std::vector<Entity> find_entities(std::string_view text) {
  const std::vector<SentenceWord> words = words_in_sentences(text);
  std::set<std::string_view> inside_sentences;
  for (const SentenceWord& word : words) {
    if (!word.first) inside_sentences.insert(word.span.of(text));
  }
  const auto is_numeric = [&](std::size_t i) {
    const std::string_view word = words[i].span.of(text);
    return is_figure(word) || (is_calendar_word(word) && !words[i].first);
  };
  const auto is_proper = [&](std::size_t i) {
    const std::string_view word = words[i].span.of(text);
    // The part before an apostrophe tells "I'm" and "Don't" from "O'Neil".
    const std::size_t apostrophe = std::min(word.find('\''), word.find("’"));
    const bool contracted = word.ends_with("'t") || word.ends_with("’t");
    return has_capital(word) && !contracted && !is_numeric(i) && !is_stop_word(lowercase(word.substr(0, apostrophe)));
  };
  std::vector<Entity> entities;
  for (std::size_t first = 0, end = 1; first < words.size(); first = end++) {
    const bool numeric = is_numeric(first);
    if (!numeric && !is_proper(first)) continue;
    for (; end < words.size() && (numeric ? is_numeric(end) : is_proper(end)); ++end) {
      const std::string_view gap = Span{words[end - 1].span.end, words[end].span.begin}.of(text);
      const bool before_year = numeric && gap == ", " && end - first == 2 && is_year(words[end].span.of(text));
      if (words[end].first || (gap != " " && !before_year)) break;
    }
    const Span span{words[first].span.begin, words[end - 1].span.end};
    if (!numeric && words[first].first && end == first + 1 && !inside_sentences.contains(span.of(text))) continue;
    const bool dated = numeric && kind_of_phrase(span.of(text)) == PhraseKind::date;
    entities.push_back({span, dated ? PhraseKind::date : numeric ? PhraseKind::number : PhraseKind::name});
  }
  return entities;
}

}  // namespace outspan
