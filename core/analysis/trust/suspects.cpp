#include "core/analysis/trust/suspects.h"

#include <algorithm>

#include "core/analysis/statistics/clustered_mean.h"

namespace outspan {
namespace {

std::optional<Suspect> suspect_in(const Comparison& comparison, const Models& models, Row row) {
  for (const std::size_t model : models) {
    const Judged& own = comparison.judged(model, row);
    if (own.missing() || own.correct()) continue;
    Suspect suspect{.row = row, .model = model, .overlaps = own.partial()};
    double sum = 0;
    int stated = 0;
    for (const std::size_t other : models) {
      const Judged& theirs = comparison.judged(other, row);
      if (theirs.key != own.key) continue;
      ++suspect.votes;
      stated += theirs.confidence().has_value();
      sum += theirs.confidence().value_or(0);
    }
    if (stated > 0) suspect.confidence = sum / stated;
    if (2 * suspect.votes > models.size()) return suspect;
  }
  return std::nullopt;
}

}  // namespace

Suspects find_suspects(const Comparison& comparison, const Models& models, std::span<const Row> rows,
                       double least_confidence) {
  Suspects found;
  ClusteredMean share;
  std::array<ClusteredMean, 2> shares;
  for (const Row row : rows) {
    if (!comparison.question(row).labelled()) continue;
    const std::optional<Suspect> suspect = suspect_in(comparison, models, row);
    const bool listed =
        suspect && (suspect->confidence ? *suspect->confidence >= least_confidence : suspect->votes > 1);
    if (listed) found.listed.push_back(*suspect);
    share.add(comparison.facts(row).passage_key, listed);
    for (const bool overlaps : {false, true})
      shares.at(overlaps).add(comparison.facts(row).passage_key, listed && suspect->overlaps == overlaps);
  }
  std::ranges::stable_sort(found.listed, std::greater(),
                           [](const Suspect& it) { return std::tuple(!it.overlaps, it.votes, it.confidence); });
  found.questions = share.count();
  found.share = share.share();
  found.shares = {shares[0].share(), shares[1].share()};
  return found;
}

}  // namespace outspan
