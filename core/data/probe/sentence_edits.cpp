#include <algorithm>

#include "core/data/probe/probed_question.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {

// To the passage's other end.
void move_answer_sentence(ProbedQuestion& probed) {
  const std::optional<Span> gold = probed.gold();
  if (!gold) return;
  Span sentence = *gold;
  for (const Span each : sentence_spans(probed.passage)) {
    if (each.overlaps(*gold)) sentence = {std::min(sentence.begin, each.begin), std::max(sentence.end, each.end)};
  }
  const Span whole = trimmed(span_between(0, probed.passage.size()), probed.passage);
  if (sentence.contains(whole)) return;
  const bool to_front = sentence.begin - whole.begin > whole.end - sentence.end;
  const std::string text(sentence.of(probed.passage));
  const Span taken = to_front ? span_between(white_space_before(probed.passage, sentence.begin), sentence.end)
                              : span_between(sentence.begin, white_space_after(probed.passage, sentence.end));
  // Answers in the sentence go with it, and the others stay in their own.
  std::vector<Answer> carried;
  std::ranges::copy_if(probed.answers, std::back_inserter(carried),
                       [&](const Answer& it) { return it.span && sentence.contains(*it.span); });
  std::erase_if(probed.answers, [&](const Answer& it) { return it.span && sentence.overlaps(*it.span); });
  probed.edit_passage(to_front ? std::vector<Replacement>{{{0, 0}, text + " "}, {taken, ""}}
                               : std::vector<Replacement>{{taken, ""}});
  const std::size_t begin = to_front ? 0 : probed.passage.size() + 1;
  if (!to_front) probed.passage += " " + text;
  for (Answer& answer : carried) {
    const Span old = answer.span.value_or(sentence);
    answer.span = span_between(begin + old.begin - sentence.begin, begin + old.end - sentence.begin);
  }
  probed.answers.insert(probed.answers.begin(), carried.begin(), carried.end());
}

// With every other sentence that holds a gold answer's text, so that the question is truly left without an answer.
void remove_answer_sentence(ProbedQuestion& probed) {
  if (!probed.gold()) return;
  std::vector<Replacement> removals;
  const std::vector<Span> sentences = sentence_spans(probed.passage);
  for (const Span sentence : sentences) {
    const auto is_here = [&](const Answer& answer) {
      return (answer.span && answer.span->overlaps(sentence)) ||
             sentence.of(probed.passage).find(answer.text) != std::string_view::npos;
    };
    if (std::ranges::any_of(probed.answers, is_here))
      removals.push_back({span_between(sentence.begin, white_space_after(probed.passage, sentence.end)), ""});
  }
  if (removals.size() == sentences.size()) return;
  probed.answers.clear();
  probed.unanswerable = true;
  probed.edit_passage(removals);
}

}  // namespace outspan
