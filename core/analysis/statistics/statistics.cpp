#include "core/analysis/statistics/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/analysis/scoring/ensemble.h"
#include "core/analysis/scoring/tally.h"
#include "core/base/random.h"

namespace outspan {
namespace {

// Sums of B minus A over some questions.
struct Gain {
  double em = 0;
  double f1 = 0;
  double questions = 0;

  void operator+=(const Gain& other) {
    em += other.em;
    f1 += other.f1;
    questions += other.questions;
  }
};

// The middle 95% of the draws, widened if need be to hold the difference that was seen.
Interval interval_of(double difference, std::vector<double> draws) {
  if (draws.empty()) return {difference, -100, 100};
  std::ranges::sort(draws);
  const std::size_t tail = draws.size() / 40;
  return {difference, std::min(draws[tail], difference), std::max(draws[draws.size() - 1 - tail], difference)};
}

// How far the mean of another set of seeds might lie from that of these.
class SeedNoise {
 public:
  SeedNoise(const Comparison& comparison, const Models& seeds, std::span<const Row> rows) {
    for (const std::size_t seed : seeds) scores_.push_back(comparison.scores(seed, rows));
  }

  Gain draw(Random& random) const {
    const auto count = static_cast<double>(scores_.size());
    Gain shift;
    if (scores_.size() < 2) return shift;
    // A bootstrap of a few values understates their variance by (n - 1) / n.
    const double weight = std::sqrt(count / (count - 1)) / count;
    for (const Scores& own : scores_) {
      const Scores& drawn = scores_[random.below(scores_.size())];
      shift += {weight * (drawn.em() - own.em()), weight * (drawn.f1() - own.f1())};
    }
    return shift;
  }

 private:
  std::vector<Scores> scores_;
};

std::vector<Tally> tally_row(const Comparison& comparison, const Models& members, Row row) {
  std::vector<Ballot> ballots;
  ballots.reserve(members.size());
  for (const std::size_t member : members) {
    const Judged& judged = comparison.judged(member, row);
    ballots.push_back({judged.key, judged.confidence()});
  }
  return count_ballots(ballots);
}

}  // namespace

Difference paired_difference(const Comparison& comparison, std::size_t a, std::size_t b, std::span<const Row> rows) {
  return paired_difference(comparison, Models{a}, Models{b}, rows);
}

Difference paired_difference(const Comparison& comparison, const Models& a, const Models& b,
                             std::span<const Row> rows) {
  Difference difference;
  std::map<std::uint64_t, Gain> by_passage;
  for (const Row row : rows) {
    if (!comparison.judged(a.at(0), row).labelled) continue;
    Scores first;
    Scores second;
    for (const std::size_t model : a) add_score(first, comparison.judged(model, row));
    for (const std::size_t model : b) add_score(second, comparison.judged(model, row));
    const Gain gain{.em = second.em() - first.em(), .f1 = second.f1() - first.f1(), .questions = 1};
    by_passage[comparison.facts(row).passage_key] += gain;
    difference.wins += second.em() > first.em();
    difference.losses += second.em() < first.em();
    ++difference.questions;
  }
  difference.passages = std::ssize(by_passage);
  if (by_passage.empty()) return difference;

  std::vector<Gain> passages;
  Gain seen;
  passages.reserve(by_passage.size());
  for (const auto& [key, gain] : by_passage) {
    passages.push_back(gain);
    seen += gain;
  }

  // Large data gets fewer resamples: its interval is narrow, so their noise is small too.
  const std::size_t resamples = std::clamp<std::size_t>(4'000'000 / passages.size(), 1000, 10'000);
  std::vector<double> em;
  std::vector<double> f1;
  Random random(0, "bootstrap");
  Random seed_random(0, "seeds");
  const SeedNoise a_noise(comparison, a, rows);
  const SeedNoise b_noise(comparison, b, rows);
  while (passages.size() > 1 && em.size() < resamples) {
    Gain drawn;
    for (std::size_t i = 0; i < passages.size(); ++i) drawn += passages[random.below(passages.size())];
    const Gain a_shift = a_noise.draw(seed_random);
    const Gain b_shift = b_noise.draw(seed_random);
    em.push_back(drawn.em / drawn.questions + b_shift.em - a_shift.em);
    f1.push_back(drawn.f1 / drawn.questions + b_shift.f1 - a_shift.f1);
  }
  difference.em = interval_of(seen.em / seen.questions, std::move(em));
  difference.f1 = interval_of(seen.f1 / seen.questions, std::move(f1));
  return difference;
}

Spread spread_of(std::span<const double> values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, count > 1 ? std::sqrt(squares / (count - 1)) : 0};
}

EnsembleStatistics ensemble_statistics(const Comparison& comparison, const Models& members, std::span<const Row> rows) {
  EnsembleStatistics statistics;
  if (members.empty() || rows.empty()) return statistics;
  std::vector<double> em;
  std::vector<double> f1;
  for (const std::size_t member : members) {
    const Scores scores = comparison.scores(member, rows);
    em.push_back(scores.em());
    f1.push_back(scores.f1());
  }
  statistics.em = spread_of(em);
  statistics.f1 = spread_of(f1);

  std::size_t unanimous = 0;
  std::size_t clear = 0;
  for (const Row row : rows) {
    const std::vector<Tally> tallies = tally_row(comparison, members, row);
    const Tally winner = tallies.empty() ? Tally{} : tallies.front();
    unanimous += winner.votes == members.size();
    clear += 2 * winner.votes > members.size();
    add_score(statistics.vote, comparison.judged(members[winner.first], row));
    const std::size_t best = std::ranges::max(members, {}, [&](std::size_t member) {
      const Judged& judged = comparison.judged(member, row);
      return std::tuple(judged.correct(), judged.f1, !judged.missing());
    });
    add_score(statistics.oracle, comparison.judged(best, row));
  }
  statistics.unanimous = 100.0 * static_cast<double>(unanimous) / static_cast<double>(rows.size());
  statistics.clear_majority = 100.0 * static_cast<double>(clear) / static_cast<double>(rows.size());
  return statistics;
}

ComparedModel voted_model(const Comparison& comparison, const Models& members, const std::string& name) {
  if (members.empty()) throw InputError("A vote has no members; tick at least one model.");
  ComparedModel model{.id = "vote", .name = name};
  for (const std::size_t member : members) model.id += '|' + comparison.model(member).id;
  for (Row row = 0; row < comparison.size(); ++row) {
    const std::vector<Tally> tallies = tally_row(comparison, members, row);
    const std::size_t source = members[tallies.empty() ? 0 : tallies.front().first];
    Judged judged = comparison.judged(source, row);
    if (!tallies.empty())
      judged.probability = static_cast<float>(tallies[0].votes) / static_cast<float>(members.size());
    model.judged.add(judged, comparison.answer(source, row));
  }
  model.load = [comparison, members](Row row) {
    std::vector<Member> voters;
    voters.reserve(members.size());
    for (const std::size_t m : members) voters.push_back({comparison.model(m).name, {comparison.prediction(m, row)}});
    return majority_vote(voters, comparison.language(row)).front();
  };
  return model;
}

}  // namespace outspan
