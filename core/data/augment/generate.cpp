#include "core/data/augment/generate.h"

#include <algorithm>

#include "core/base/interrupt.h"
#include "core/base/random.h"
#include "core/data/augment/copies.h"
#include "core/text/english.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

// Of the words on either side of the answer, so that a question stays short.
constexpr std::size_t words_on_a_side = 10;
constexpr std::size_t fewest_words = 4;

std::string question_word(const Entity& answer, std::string_view word_before) {
  if (answer.kind == PhraseKind::date) return "When";
  if (answer.kind == PhraseKind::number) return "How many";
  if (word_before == "the") return "What";
  return word_before == "in" || word_before == "at" || word_before == "near" ? "Where" : "Who";
}

// "Ada wrote the notes in 1843." asks "When Ada wrote the notes in?". Nothing if too little is left to ask by.
std::optional<std::string> cloze_question(std::string_view text, Span sentence, const Entity& answer) {
  const std::string_view left = Span{sentence.begin, answer.span.begin}.of(text);
  const std::string_view right = Span{answer.span.end, sentence.end}.of(text);
  std::vector<Span> before = word_spans(left);
  std::vector<Span> after = word_spans(right);
  if (before.size() > words_on_a_side) before.erase(before.begin(), before.end() - words_on_a_side);
  if (after.size() > words_on_a_side) after.resize(words_on_a_side);
  if (before.size() + after.size() < fewest_words) return std::nullopt;
  std::string question = question_word(answer, before.empty() ? "" : lowercase(before.back().of(left)));
  if (!after.empty()) question += strf(" {}", Span{after.front().begin, after.back().end}.of(right));
  if (!before.empty()) question += strf(" {}", Span{before.front().begin, before.back().end}.of(left));
  if (question.find(answer.span.of(text)) != std::string::npos) return std::nullopt;
  return question + "?";
}

struct Generated {
  std::string question;
  Span answer;
};

std::vector<Generated> possible_questions(std::string_view text) {
  const std::vector<Span> sentences = sentence_spans(text);
  std::vector<Generated> possible;
  for (const Entity& entity : find_entities(text)) {
    const Span sentence = *std::ranges::upper_bound(sentences, entity.span.begin, {}, &Span::end);
    if (!sentence.contains(entity.span)) continue;
    if (auto question = cloze_question(text, sentence, entity)) possible.push_back({std::move(*question), entity.span});
  }
  return possible;
}

}  // namespace

Dataset generate_questions(const Dataset& dataset, const AugmentSettings& settings) {
  const Dataset sources = augmentation_sources(dataset, settings);
  std::vector<std::vector<const Question*>> asked(sources.passages.size());
  for (const Question& question : sources.questions) asked[question.passage].push_back(&question);
  const CopyMaker maker(settings);
  Dataset made{.name = dataset.name, .language = dataset.language};
  for (std::size_t passage = 0; passage < asked.size(); ++passage) {
    throw_if_interrupted();
    const std::string& text = sources.passages[passage].text;
    std::vector<Generated> possible = possible_questions(text);
    Random(settings.seed, "generated questions", passage).shuffle(possible);
    const std::size_t sources_here = asked[passage].size();
    possible.resize(std::min(possible.size(), sources_here * copy_count(settings)));
    for (std::size_t i = 0; i < possible.size(); ++i) {
      const Question& source = *asked[passage][i % sources_here];
      const Question copy = maker.copy_of(source, static_cast<int>(i / sources_here), made.passages.size());
      const Answer answer{std::string(possible[i].answer.of(text)), possible[i].answer};
      made.questions.push_back({copy.id, possible[i].question, copy.passage, {answer}, false, copy.source_id});
    }
    if (!possible.empty()) made.passages.push_back(sources.passages[passage]);
  }
  if (made.questions.empty()) {
    throw InputError(
        strf("{} has no English sentence with a name, date or number to ask about; use another method.", dataset.name));
  }
  return made;
}

}  // namespace outspan
