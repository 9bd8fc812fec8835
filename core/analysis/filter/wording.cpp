#include "core/analysis/filter/wording.h"

#include <algorithm>
#include <future>
#include <unordered_set>

#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using Vocabulary = std::unordered_set<std::uint64_t>;

Vocabulary vocabulary_of(const std::vector<Dataset>& training) {
  Vocabulary vocabulary;
  const auto add = [&](std::string_view text) {
    for (const Span word : word_spans(text)) vocabulary.insert(text_key(lowercase(word.of(text))));
  };
  for (const Dataset& dataset : training) {
    for (const Passage& passage : dataset.passages) add(passage.text);
    for (const Question& question : dataset.questions) add(question.text);
  }
  return vocabulary;
}

// Only the text near the answer is cut into sentences, since passages may be long.
std::string_view sentence_around(Span answer, std::string_view passage) {
  constexpr std::size_t reach = 300;
  std::size_t begin = answer.begin > reach ? answer.begin - reach : 0;
  std::size_t end = std::min(passage.size(), answer.end + reach);
  while (begin < answer.begin && is_continuation(passage[begin])) ++begin;
  while (end < passage.size() && is_continuation(passage[end])) ++end;
  const std::string_view near = passage.substr(begin, end - begin);
  Span kept = span_between(answer.begin - begin, answer.end - begin);
  for (const Span sentence : sentence_spans(near)) {
    if (sentence.overlaps(kept)) kept = {std::min(kept.begin, sentence.begin), std::max(kept.end, sentence.end)};
  }
  return kept.of(near);
}

template <class Test>
float percentage(const Names& words, Test&& holds) {
  return words.empty()
             ? -1
             : 100.0F * static_cast<float>(std::ranges::count_if(words, holds)) / static_cast<float>(words.size());
}

Wording wording_of(const Question& question, std::string_view passage, const Vocabulary& seen) {
  Wording wording;
  Names words = content_words(question.text);
  if (!question.answers.empty()) wording.answer_kind = kind_of_phrase(question.answers.front().text);
  if (const auto span = question.answers.empty() ? std::nullopt : question.answers.front().span) {
    const Names sentence = content_words(sentence_around(*span, passage));
    wording.overlap =
        percentage(words, [&](const std::string& word) { return std::ranges::count(sentence, word) > 0; });
    if (!seen.empty()) words.insert(words.end(), sentence.begin(), sentence.end());
  }
  if (!seen.empty())
    wording.unseen = percentage(words, [&](const std::string& word) { return !seen.contains(text_key(word)); });
  return wording;
}

}  // namespace

const Wording& Wordings::of(Row row) const {
  std::call_once(worked_out_, &Wordings::work_out, this);
  return rows_[row];
}

void Wordings::work_out() const {
  const Vocabulary seen = training_ ? vocabulary_of(training_()) : Vocabulary();
  rows_.resize(questions_.size());
  const auto fill = [&](std::size_t first, std::size_t end) {
    for (Row row = first; row < end; ++row)
      rows_[row] = wording_of(questions_.question(row), questions_.passage(row), seen);
  };
  std::future<void> first_half = std::async(std::launch::async, fill, 0, rows_.size() / 2);
  fill(rows_.size() / 2, rows_.size());
  first_half.get();
}

}  // namespace outspan
