#include "core/engine/inference/long_answers.h"

#include "core/base/format.h"
#include "core/text/unicode.h"

namespace outspan {

void warn_of_long_answers(const Dataset& dataset, const Windows& windows, int most_tokens, const Reporter& reporter) {
  std::size_t answered = 0;
  std::size_t too_long = 0;
  std::size_t longest = 0;
  for (const Question& question : dataset.questions) {
    std::optional<std::size_t> shortest;
    for (const Answer& answer : question.answers) {
      if (!answer.span) continue;
      const Span words = trimmed(*answer.span, dataset.passage_of(question));
      const std::size_t tokens = windows.count_tokens(question.passage, words);
      shortest = std::min(tokens, shortest.value_or(tokens));
    }
    if (!shortest) continue;
    ++answered;
    too_long += *shortest > static_cast<std::size_t>(most_tokens);
    longest = std::max(longest, *shortest);
  }
  if (too_long == 0) return;
  reporter.warn(
      strf("{} of the {} gold answers of {} have more than {} tokens, so the model cannot give them; the longest has "
           "{}. Raise --max-answer-tokens (max_answer_tokens in an experiment).",
           too_long, answered, dataset.name, most_tokens, longest));
}

}  // namespace outspan
