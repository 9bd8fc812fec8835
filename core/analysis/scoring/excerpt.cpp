#include "core/analysis/scoring/excerpt.h"

#include <algorithm>
#include <numeric>

#include "core/text/segments.h"

namespace outspan {
namespace {

// A sentence's pronouns mostly point back, so the one before an answer matters more than the one after.
constexpr double share_before = 0.1;
constexpr double share_after = 0.02;

std::vector<double> weights_of(const std::vector<Span>& sentences, const Prediction& first) {
  std::vector<double> weights(sentences.size());
  for (const Candidate& candidate : first.candidates) {
    const double probability = candidate.probability.value_or(0);
    for (std::size_t i = 0; candidate.span && i < sentences.size(); ++i) {
      if (!sentences[i].overlaps(*candidate.span)) continue;
      weights[i] += probability;
      if (i > 0) weights[i - 1] += share_before * probability;
      if (i + 1 < sentences.size()) weights[i + 1] += share_after * probability;
    }
  }
  return weights;
}

}  // namespace

PassageExcerpt::PassageExcerpt(std::string_view passage, const Prediction& first, std::size_t most_tokens,
                               const CountTokens& count_tokens) {
  const std::vector<Span> sentences = sentence_spans(passage);
  const std::vector<double> weights = weights_of(sentences, first);
  std::vector<std::size_t> kept(sentences.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::stable_sort(kept, std::greater(), [&](std::size_t i) { return weights[i]; });
  for (std::size_t count = 0, tokens = 0; count < kept.size(); ++count) {
    tokens += count_tokens(sentences[kept[count]]);
    if (count > 0 && tokens > most_tokens) kept.resize(count);
  }
  whole_ = kept.size() == sentences.size();
  std::ranges::sort(kept);

  for (std::size_t next = 0; next < kept.size(); ++next) {
    Span run = sentences[kept[next]];
    while (next + 1 < kept.size() && kept[next + 1] == kept[next] + 1) run.end = sentences[kept[++next]].end;
    if (!text_.empty()) text_ += ' ';
    const auto at = static_cast<std::uint32_t>(text_.size());
    pieces_.push_back({{at, at + run.size()}, run.begin});
    text_ += run.of(passage);
  }
}

Prediction PassageExcerpt::in_passage(Prediction prediction) const {
  std::vector<Candidate> placed;
  for (Candidate& candidate : prediction.candidates) {
    if (const std::optional<Span> span = candidate.span) {
      const auto piece = std::ranges::find_if(pieces_, [&](const Piece& it) { return it.here.contains(*span); });
      if (piece == pieces_.end()) continue;
      const std::uint32_t begin = piece->there + span->begin - piece->here.begin;
      candidate.span = {begin, begin + span->size()};
    }
    placed.push_back(std::move(candidate));
  }
  prediction.candidates = std::move(placed);
  return prediction;
}

}  // namespace outspan
