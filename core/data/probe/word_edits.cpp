#include <algorithm>

#include <array>
#include "core/data/probe/probed_question.h"
#include "core/text/english.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/tokenizers/pattern.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

std::vector<Span> characters_of(Span word, std::string_view text) {
  std::vector<Span> characters;
  for (std::size_t at = word.begin; at < word.end;) {
    const std::size_t begin = at;
    next_character(text, at);
    characters.push_back(span_between(begin, at));
  }
  return characters;
}

// Swaps two inner letters, drops one or doubles one.
Replacement typo_in(const std::vector<Span>& letters, std::string_view text, Random& random) {
  const std::size_t at = 1 + random.below(letters.size() - 3);
  const std::string first(letters[at].of(text));
  const std::string second(letters[at + 1].of(text));
  const std::array slips{first + first + second, second, second + first};
  return {{letters[at].begin, letters[at + 1].end}, slips[random.below(first == second ? 2 : 3)]};
}

}  // namespace

void add_typos(ProbedQuestion& probed) {
  constexpr std::size_t words_for_a_typo = 6;
  const std::string& text = probed.question;
  const std::vector<Span> words = word_spans(text);
  std::vector<Span> chosen;
  std::ranges::copy_if(words, std::back_inserter(chosen), [&](Span word) {
    return count_code_points(word.of(text)) >= 4 && has_letter(word.of(text)) &&
           !is_stop_word(lowercase(word.of(text)));
  });
  Random random = probed.for_question();
  random.shuffle(chosen);
  chosen.resize(std::min(chosen.size(), 1 + words.size() / words_for_a_typo));
  std::ranges::sort(chosen);
  std::vector<Replacement> typos;
  typos.reserve(chosen.size());
  for (const Span word : chosen) typos.push_back(typo_in(characters_of(word, text), text, random));
  probed.question = replaced(text, typos);
}

void lower_case(ProbedQuestion& probed) {
  const auto lowered = [](std::string_view text) {
    std::vector<Replacement> replacements;
    for (const Span character : characters_of(span_between(0, text.size()), text)) {
      if (std::string lower = lowercase(character.of(text)); lower != character.of(text))
        replacements.push_back({character, std::move(lower)});
    }
    return replacements;
  };
  probed.rewrite(lowered, Rewritten::both);
}

void cut_question(ProbedQuestion& probed) {
  constexpr std::size_t kept_words = 3;
  const std::vector<Span> words = word_spans(probed.question);
  if (words.size() > kept_words) probed.question.resize(words[kept_words - 1].end);
}

Rewriter rewriter_of(const RewriteRule& rule) try {
  if (rule.find.empty()) throw InputError("A rule needs something to find.");
  std::string escaped;
  for (const unsigned char byte : rule.find) {
    if (byte < 0x80 && is_punctuation(byte)) escaped += '\\';
    escaped += static_cast<char>(byte);
  }
  const TextPattern pattern(rule.regex ? rule.find
                                       : strf(R"((?i)(?<![\p{{L}}\p{{N}}]){}(?![\p{{L}}\p{{N}}]))", escaped));
  return [pattern, with = rule.replace](std::string_view text) {
    std::vector<Replacement> replacements;
    pattern.for_each_match(text, [&](Span match) { replacements.push_back({match, with}); });
    return replacements;
  };
} catch (const std::invalid_argument&) {
  throw InputError(strf("'{}' is not a regular expression; correct it, or find plain words.", rule.find));
}

}  // namespace outspan
