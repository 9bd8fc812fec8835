#include "core/analysis/scoring/decode.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>

#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t best_ends = 20;  // starts, and ends, tried in each window

// The spans of one window that a decoder may give. Indexes count the window's passage tokens.
struct Reach {
  Reach(const WindowLogits& window, const DecodeOptions& options)
      : tokens(window.offsets.size()), longest(options.rules.max_answer_tokens) {
    if (options.decoder != Decoder::cs224n) return;
    shortest = 2;
    if (tokens > 0) --tokens;
  }
  bool allows(std::size_t first, std::size_t last) const {
    return last < tokens && first + shortest <= last + 1 && last < first + longest;
  }
  std::size_t tokens;
  std::size_t longest;
  std::size_t shortest = 1;
};

std::vector<std::size_t> highest(std::span<const float> logits) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < logits.size(); ++i) {
    if (std::isfinite(logits[i])) order.push_back(i);
  }
  const std::size_t kept = std::min(best_ends, order.size());
  std::partial_sort(order.begin(), order.begin() + kept, order.end(), [&](std::size_t a, std::size_t b) {
    return logits[a] != logits[b] ? logits[a] > logits[b] : a < b;
  });
  order.resize(kept);
  return order;
}

// Some tokenizers count the space before a word as part of it, and give spaces tokens of their own.
Span words_of(const WindowLogits& window, std::size_t first, std::size_t last, std::string_view passage) {
  return trimmed({window.offsets[first].begin, window.offsets[last].end}, passage);
}

struct ScoredSpan {
  Span span;
  double sum = -std::numeric_limits<double>::infinity();
};

// The window's best span that is not all spaces, in linear time. The best starts and ends may lie too far apart to
// pair into it.
ScoredSpan best_span(const WindowLogits& window, const Reach& reach, std::string_view passage) {
  const auto start = window.start.subspan(window.passage_begin);
  const auto end = window.end.subspan(window.passage_begin);
  ScoredSpan best;
  std::deque<std::size_t> firsts;  // that may still begin the best span, in order, and so with falling logits
  std::size_t next_first = 0;
  std::size_t words_end = 0;  // just past the latest token that is not all spaces
  for (std::size_t last = 0; last < reach.tokens; ++last) {
    if (words_of(window, last, last, passage).size() > 0) words_end = last + 1;
    for (; next_first < words_end && next_first + reach.shortest <= last + 1; ++next_first) {
      if (!std::isfinite(start[next_first])) continue;
      while (!firsts.empty() && start[firsts.back()] < start[next_first]) firsts.pop_back();
      firsts.push_back(next_first);
    }
    while (!firsts.empty() && !reach.allows(firsts.front(), last)) firsts.pop_front();
    if (firsts.empty() || !std::isfinite(end[last])) continue;
    const double sum = double{start[firsts.front()]} + end[last];
    if (sum > best.sum) best = {words_of(window, firsts.front(), last, passage), sum};
  }
  return best;
}

// Overlapping windows offer the same span twice; the better sum counts.
std::map<Span, double> span_sums(std::string_view passage, std::span<const WindowLogits> windows,
                                 const DecodeOptions& options) {
  const bool as_published =
      options.decoder == Decoder::cs224n && options.rules.max_answer_tokens == usual_answer_tokens;
  std::map<Span, double> sums;
  double best_paired = -std::numeric_limits<double>::infinity();
  ScoredSpan best;
  for (const WindowLogits& window : windows) {
    const Reach reach(window, options);
    const auto start = window.start.subspan(window.passage_begin, reach.tokens);
    const auto end = window.end.subspan(window.passage_begin, reach.tokens);
    const auto lasts = highest(end);
    for (const std::size_t first : highest(start)) {
      for (const std::size_t last : lasts) {
        if (!reach.allows(first, last)) continue;
        const Span span = words_of(window, first, last, passage);
        if (span.size() == 0) continue;
        const double sum = double{start[first]} + end[last];
        double& kept = sums.try_emplace(span, sum).first->second;
        kept = std::max(kept, sum);
        best_paired = std::max(best_paired, sum);
      }
    }
    if (as_published) continue;
    if (const ScoredSpan own = best_span(window, reach, passage); own.sum > best.sum) best = own;
  }
  if (best.sum > best_paired) sums[best.span] = best.sum;
  return sums;
}

bool reaches(const WindowLogits& window, const DecodeOptions& options, Span gold) {
  const auto offsets = window.offsets;
  if (offsets.empty() || !Span{offsets.front().begin, offsets.back().end}.contains(gold)) return false;
  const auto first = std::ranges::upper_bound(offsets, gold.begin, {}, &Span::end) - offsets.begin();
  const auto after = std::ranges::lower_bound(offsets, gold.end, {}, &Span::begin) - offsets.begin();
  return first < after && Reach(window, options).allows(first, after - 1);
}

bool gold_out_of_reach(const Question& question, std::string_view passage, std::span<const WindowLogits> windows,
                       const DecodeOptions& options) {
  for (const Answer& answer : question.answers) {
    if (!answer.span) continue;
    // Spaces around a gold answer belong to no token.
    const Span gold = trimmed(*answer.span, passage);
    if (gold.size() == 0) continue;
    if (std::ranges::any_of(windows, [&](const WindowLogits& window) { return reaches(window, options, gold); })) {
      return false;
    }
  }
  return !question.answers.empty();
}

}  // namespace

Prediction decode(const Question& question, std::string_view passage, std::span<const WindowLogits> windows,
                  const DecodeOptions& options) {
  const std::map<Span, double> sums = span_sums(passage, windows, options);
  double abstention = std::numeric_limits<double>::infinity();
  for (const WindowLogits& window : windows) {
    // Every window but the answer's rightly says "not here", so the one that is least sure of that speaks for all.
    abstention = std::min(abstention, double{window.start[0]} + window.end[0]);
  }

  std::vector<std::pair<std::optional<Span>, double>> ranked(sums.begin(), sums.end());
  if (options.rules.may_abstain && std::isfinite(abstention)) {
    ranked.emplace_back(std::nullopt, abstention - options.rules.no_answer_threshold);  // last, so it loses a tie
  }
  if (ranked.empty()) ranked.emplace_back(std::nullopt, 0);
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.second > b.second; });

  const double top = ranked.front().second;
  double total = 0;
  for (const auto& [span, sum] : ranked) total += std::exp(sum - top);
  ranked.resize(std::min<std::size_t>(ranked.size(), std::max(options.candidates, 1)));

  Prediction prediction{.log_total = top + std::log(total)};
  for (const auto& [span, sum] : ranked) {
    prediction.candidates.push_back(
        {span ? std::string(span->of(passage)) : "", span, static_cast<float>(std::exp(sum - top) / total)});
  }
  prediction.gold_out_of_reach = gold_out_of_reach(question, passage, windows, options);
  return prediction;
}

}  // namespace outspan
