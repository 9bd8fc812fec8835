#include <algorithm>
#include <map>
#include <set>

#include <array>
#include "core/data/probe/probed_question.h"
#include "core/text/english.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {

// The tests that bring in other names. Without a parser, they go by spelling.

namespace {

// In a seeded order, less those that the question or passage has.
Names unused_names(const ProbedQuestion& probed, Random& random) {
  Names names{"Abbott", "Alvarez", "Baker",  "Bennett", "Carter",  "Chen",   "Dalton", "Dawson",  "Ellis",
              "Evans",  "Fisher",  "Foster", "Garcia",  "Gibson",  "Harper", "Hughes", "Ibrahim", "Ingram",
              "Jensen", "Jordan",  "Keller", "Kumar",   "Lambert", "Lewis",  "Mason",  "Morgan",  "Nolan",
              "Novak",  "Okafor",  "Owens",  "Parker",  "Patel",   "Quinn",  "Reeves", "Rossi",   "Sato",
              "Sawyer", "Taylor",  "Turner", "Vaughn",  "Walsh",   "Weber",  "Yates",  "Young"};
  random.shuffle(names);
  std::erase_if(names, [&](const std::string& name) {
    return probed.passage.find(name) != std::string::npos || probed.question.find(name) != std::string::npos;
  });
  return names;
}

// The words of names that may be people's, in order. One that is also a common word here, or follows "the", is none.
Names personal_names(std::string_view text) {
  std::set<std::string> others;
  for (const Span word : word_spans(text)) others.emplace(word.of(text));
  Names names;
  std::set<std::string> of_things;
  for (const Entity& entity : find_entities(text)) {
    if (entity.kind != PhraseKind::name) continue;
    const std::string_view name = entity.span.of(text);
    const std::string_view before = text.substr(0, entity.span.begin);
    const bool of_thing = std::ranges::any_of(std::array{" the ", "The ", " in ", " at "},
                                              [&](const char* word) { return before.ends_with(word); });
    for (const Span span : word_spans(name)) {
      const std::string word(span.of(name));
      if (of_thing || others.contains(lowercase(word)) || word.size() < 3) of_things.insert(word);
      if (std::ranges::count(names, word) == 0) names.push_back(word);
    }
  }
  std::erase_if(names, [&](const std::string& word) { return of_things.contains(word) || word == "Mrs"; });
  return names;
}

std::string made_up(PhraseKind kind, const Names& names, Random& random) {
  if (kind == PhraseKind::date) return std::to_string(1700 + random.below(300));
  if (kind == PhraseKind::number) return std::to_string(13 + random.below(80));
  const Names things{"a wooden crate", "the northern harbour", "an old map", "a copper kettle", "heavy rain"};
  return kind == PhraseKind::name ? names[random.below(names.size())] : things[random.below(things.size())];
}

// What turns a question into one about something else: other names and numbers, or else another last word.
std::vector<Replacement> change_of_subject(std::string_view question, const Names& names, Random& random) {
  std::vector<Replacement> replacements;
  for (const Entity& entity : find_entities(question))
    replacements.push_back({entity.span, made_up(entity.kind, names, random)});
  if (!replacements.empty()) return replacements;
  const Names nouns{"orchard", "ferry", "lantern", "festival", "quarry"};
  for (const Span word : word_spans(question)) {
    if (!is_stop_word(lowercase(word.of(question)))) replacements = {{word, nouns[random.below(nouns.size())]}};
  }
  return replacements;
}

}  // namespace

void swap_names(ProbedQuestion& probed) {
  Random random = probed.for_passage();
  const Names fresh = unused_names(probed, random);
  const Names names = personal_names(probed.passage);
  std::map<std::string, std::string> swaps;  // by the name in lower case, as questions often spell it
  for (std::size_t i = 0; i < std::min(names.size(), fresh.size()); ++i) swaps.emplace(lowercase(names[i]), fresh[i]);
  const auto swapped = [&](std::string_view text) {
    std::vector<Replacement> replacements;
    for (Span word : word_spans(text)) {
      const std::size_t apostrophe = std::min(word.of(text).find("'s"), word.of(text).find("’s"));
      if (apostrophe != std::string_view::npos) word = span_between(word.begin, word.begin + apostrophe);
      if (const auto swap = swaps.find(lowercase(word.of(text))); swap != swaps.end())
        replacements.push_back({word, swap->second});
    }
    return replacements;
  };
  probed.rewrite(swapped, Rewritten::both);
}

// A sentence in the question's own words, about something else, with a made-up answer of the gold one's kind (Jia and
// Liang, 2017).
void add_distractor(ProbedQuestion& probed) {
  Random random = probed.for_question();
  const Names names = unused_names(probed, random);
  if (names.empty()) return;
  const std::vector<Replacement> changes = change_of_subject(probed.question, names, random);
  if (changes.empty()) return;
  const std::string other = replaced(probed.question, changes);
  const std::set<std::string> asking{"what", "which", "who",  "whom", "whose", "when", "where",
                                     "why",  "how",   "many", "much", "do",    "does", "did"};
  const std::string answer =
      made_up(probed.answers.empty() ? PhraseKind::name : kind_of_phrase(probed.answers.front().text), names, random);
  Names words;
  bool answered = false;
  for (const Span word : word_spans(other)) {
    if (!asking.contains(lowercase(word.of(other)))) {
      words.emplace_back(word.of(other));
    } else if (!std::exchange(answered, true)) {
      words.push_back(answer);
    }
  }
  if (!answered) words.push_back(answer);
  if (char& first = words.front().front(); first >= 'a' && first <= 'z') first -= 'a' - 'A';
  for (const std::string& word : words) probed.passage += ' ' + word;
  probed.passage += '.';
}

}  // namespace outspan
