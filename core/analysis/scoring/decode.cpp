#include "core/analysis/scoring/decode.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t best_ends = 20;  // starts, and ends, tried in each window
constexpr std::size_t max_answer_tokens = 30;

// The spans of one window that a decoder may give. Indexes count the window's passage tokens.
struct Reach {
  Reach(const WindowLogits& window, Decoder decoder) : tokens(window.offsets.size()) {
    if (decoder != Decoder::cs224n) return;
    shortest = 2;
    if (tokens > 0) --tokens;
  }
  bool allows(std::size_t first, std::size_t last) const {
    return last < tokens && first + shortest <= last + 1 && last < first + max_answer_tokens;
  }
  std::size_t tokens;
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

bool reaches(const WindowLogits& window, Decoder decoder, Span gold) {
  const auto offsets = window.offsets;
  if (offsets.empty() || !Span{offsets.front().begin, offsets.back().end}.contains(gold)) return false;
  const auto first = std::ranges::upper_bound(offsets, gold.begin, {}, &Span::end) - offsets.begin();
  const auto after = std::ranges::lower_bound(offsets, gold.end, {}, &Span::begin) - offsets.begin();
  return first < after && Reach(window, decoder).allows(first, after - 1);
}

bool gold_out_of_reach(const Question& question, std::string_view passage, std::span<const WindowLogits> windows,
                       Decoder decoder) {
  for (const Answer& answer : question.answers) {
    if (!answer.span) continue;
    // Spaces around a gold answer belong to no token.
    const std::string_view words = trimmed(answer.span->of(passage));
    if (words.empty()) continue;
    const auto begin = static_cast<std::uint32_t>(words.data() - passage.data());
    const Span gold{begin, begin + static_cast<std::uint32_t>(words.size())};
    if (std::ranges::any_of(windows, [&](const WindowLogits& window) { return reaches(window, decoder, gold); })) {
      return false;
    }
  }
  return !question.answers.empty();
}

}  // namespace

Prediction decode(const Question& question, std::string_view passage, std::span<const WindowLogits> windows,
                  const DecodeOptions& options) {
  std::map<Span, double> sums;  // overlapping windows offer the same span twice; the better one counts
  double abstention = std::numeric_limits<double>::infinity();
  for (const WindowLogits& window : windows) {
    const Reach reach(window, options.decoder);
    const auto start = window.start.subspan(window.passage_begin, reach.tokens);
    const auto end = window.end.subspan(window.passage_begin, reach.tokens);
    const auto lasts = highest(end);
    for (const std::size_t first : highest(start)) {
      for (const std::size_t last : lasts) {
        if (!reach.allows(first, last)) continue;
        const double sum = double{start[first]} + end[last];
        // Some tokenizers count the space before a word as part of it, and give spaces tokens of their own.
        const Span span = trimmed({window.offsets[first].begin, window.offsets[last].end}, passage);
        if (span.size() == 0) continue;
        double& best = sums.try_emplace(span, sum).first->second;
        best = std::max(best, sum);
      }
    }
    // Every window but the answer's rightly says "not here", so the one that is least sure of that speaks for all.
    abstention = std::min(abstention, double{window.start[0]} + window.end[0]);
  }

  std::vector<std::pair<std::optional<Span>, double>> ranked(sums.begin(), sums.end());
  if (options.may_abstain && std::isfinite(abstention)) ranked.emplace_back(std::nullopt, abstention);
  if (ranked.empty()) ranked.emplace_back(std::nullopt, 0);
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.second > b.second; });

  const double top = ranked.front().second;
  double total = 0;
  for (const auto& [span, sum] : ranked) total += std::exp(sum - top);
  ranked.resize(std::min<std::size_t>(ranked.size(), std::max(options.candidates, 1)));

  Prediction prediction;
  for (const auto& [span, sum] : ranked) {
    prediction.candidates.push_back(
        {span ? std::string(span->of(passage)) : "", span, static_cast<float>(std::exp(sum - top) / total)});
  }
  prediction.gold_out_of_reach = gold_out_of_reach(question, passage, windows, options.decoder);
  return prediction;
}

}  // namespace outspan
