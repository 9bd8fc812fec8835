#include "core/engine/training/lessons.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/scoring/score.h"

namespace outspan {

Lessons::Lessons(const Dataset& dataset, const Predictions& answers, const TrainSettings& settings)
    : lessons_(dataset.questions.size()), gold_weight_(static_cast<float>(settings.gold_weight)) {
  const std::vector<std::optional<Match>> matches = match_each(dataset, answers);
  for (std::size_t i = 0; i < lessons_.size(); ++i) {
    const Question& question = dataset.questions[i];
    const bool copy = !question.source_id.empty();
    if (copy && matches[i] && 100 * matches[i]->f1 < settings.agreement) continue;
    Lesson& lesson = lessons_[i];
    const bool placed = std::ranges::any_of(question.answers, [](const Answer& a) { return a.span.has_value(); });
    lesson.has_gold = !copy && (placed || question.unanswerable);
    lesson.unanswerable = question.unanswerable;
    // Dividing logits by a temperature takes that root of their probabilities.
    float sum = 0;
    for (const Candidate& candidate : answers[i].candidates) {
      const auto share = static_cast<float>(std::pow(candidate.probability.value_or(1), 1 / settings.temperature));
      lesson.spans.push_back({candidate.span, share});
      sum += share;
    }
    for (Share& each : lesson.spans) each.share /= sum;
    if (!(sum > 0)) lesson.spans.clear();
  }
}

bool Lessons::holds_answer(const Windows& windows, const Window& window) const {
  const Lesson& lesson = lessons_[window.question];
  if (lesson.has_gold) return window.start > 0 || lesson.unanswerable;
  const std::optional<Span>& best = lesson.spans.front().span;
  return !best || windows.positions_of(window, *best);
}

std::vector<Targets> Lessons::targets(const Windows& windows, const Window& window) const {
  const Lesson& lesson = lessons_[window.question];
  const float gold = lesson.has_gold ? gold_weight_ : 0;
  std::vector<Targets> targets(window.length());
  targets[window.start].gold_start = gold;
  targets[window.end].gold_end = gold;
  for (const auto& [span, share] : lesson.spans) {
    const auto [start, end] = (span ? windows.positions_of(window, *span) : std::nullopt).value_or(std::pair(0, 0));
    targets[start].taught_start += (1 - gold) * share;
    targets[end].taught_end += (1 - gold) * share;
  }
  return targets;
}

}  // namespace outspan
