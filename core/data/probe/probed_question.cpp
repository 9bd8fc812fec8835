#include "core/data/probe/probed_question.h"

#include <algorithm>

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

Span moved(Span span, const std::vector<Replacement>& replacements) {
  std::int64_t begin = span.begin;
  std::int64_t end = span.end;
  for (const auto& [old, text] : replacements) {
    const std::int64_t growth = std::ssize(text) - old.size();
    if (old.end <= span.begin) {
      begin += growth;
    } else if (old.begin < span.begin) {
      begin -= span.begin - old.begin;
    }
    if (old.begin < span.end) end += growth + (old.end > span.end ? old.end - span.end : 0);
  }
  return span_between(begin, end);
}

}  // namespace

std::string replaced(std::string_view text, const std::vector<Replacement>& replacements) {
  std::string result;
  std::uint32_t copied = 0;
  for (const auto& [span, with] : replacements) {
    result.append(Span{copied, span.begin}.of(text)).append(with);
    copied = span.end;
  }
  return result.append(text.substr(copied));
}

std::optional<Span> ProbedQuestion::gold() const {
  const auto placed = std::ranges::find_if(answers, [](const Answer& answer) { return answer.span.has_value(); });
  return placed == answers.end() ? std::nullopt : placed->span;
}

void ProbedQuestion::edit_passage(const std::vector<Replacement>& replacements) {
  const std::string before = std::exchange(passage, replaced(passage, replacements));
  for (Answer& answer : answers) {
    if (!answer.span) continue;
    const bool as_written = trimmed(answer.span->of(before)) == trimmed(answer.text);
    answer.span = trimmed(moved(*answer.span, replacements), passage);
    if (as_written) answer.text = answer.span->of(passage);
  }
  std::erase_if(answers, [](const Answer& answer) { return answer.span && answer.span->size() == 0; });
}

void ProbedQuestion::rewrite(const Rewriter& rewriter, Rewritten in) {
  if (in != Rewritten::passage) question = replaced(question, rewriter(question));
  if (in == Rewritten::question) return;
  for (Answer& answer : answers) {
    const bool follows_span = answer.span && trimmed(answer.span->of(passage)) == trimmed(answer.text);
    if (!follows_span) answer.text = replaced(answer.text, rewriter(answer.text));
  }
  echo = replaced(echo, rewriter(echo));
  edit_passage(rewriter(passage));
}

}  // namespace outspan
