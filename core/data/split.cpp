#include "core/data/split.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "core/base/random.h"

namespace outspan {
namespace {

// Passages that must end in one part, as disjoint sets.
class PassageGroups {
 public:
  PassageGroups(const Dataset& dataset, bool by_title) : leaders_(first_equal_passages(dataset)) {
    std::unordered_map<std::string_view, std::uint32_t> by_id;
    for (const Question& question : dataset.questions) by_id.emplace(question.id, question.passage);
    for (const Question& copy : dataset.questions) {
      if (copy.source_id.empty()) continue;
      unite(by_id.try_emplace(copy.source_id, copy.passage).first->second, copy.passage);
    }
    std::unordered_map<std::string_view, std::uint32_t> titles;
    for (std::uint32_t passage = 0; by_title && passage < dataset.passages.size(); ++passage) {
      const std::string& title = dataset.passages[passage].title;
      if (!title.empty()) unite(titles.try_emplace(title, passage).first->second, passage);
    }
  }

  std::uint32_t of(std::uint32_t passage) {
    while (leaders_[passage] != passage) passage = leaders_[passage] = leaders_[leaders_[passage]];
    return passage;
  }

 private:
  void unite(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t leader = of(a);
    leaders_[of(b)] = leader;
  }

  std::vector<std::uint32_t> leaders_;
};

struct SizedGroup {
  std::uint32_t leader = 0;
  double questions = 0;
};

struct HeldGroups {
  std::vector<std::uint32_t> leaders;
  double questions = 0;
};

// Takes each group in turn if that comes nearer to `wanted`. The first is always taken, and one is always left.
HeldGroups take_in_order(const std::vector<SizedGroup>& groups, double wanted) {
  HeldGroups held;
  for (const SizedGroup& group : groups) {
    const bool nearer = held.questions + group.questions / 2 < wanted;
    if (!held.leaders.empty() && (!nearer || held.leaders.size() + 1 == groups.size())) continue;
    held.leaders.push_back(group.leader);
    held.questions += group.questions;
  }
  return held;
}

// For each question, whether it is held out. Empty if all are in one group.
std::vector<bool> hold_out(const Dataset& dataset, double share, std::uint64_t seed, bool by_title) {
  PassageGroups groups(dataset, by_title);
  std::vector<SizedGroup> sized(dataset.passages.size());
  for (const Question& question : dataset.questions) {
    const std::uint32_t leader = groups.of(question.passage);
    sized[leader] = {leader, sized[leader].questions + 1};
  }
  std::erase_if(sized, [](const SizedGroup& group) { return group.questions == 0; });
  if (sized.size() < 2) return {};

  // A few large documents may miss the share by much in one order, so others are tried until one is close.
  constexpr int most_orders = 200;
  const double wanted = share * static_cast<double>(dataset.questions.size());
  const double close = std::max(0.5, 0.05 * std::min(wanted, static_cast<double>(dataset.questions.size()) - wanted));
  const auto miss = [wanted](const HeldGroups& held) { return std::abs(held.questions - wanted); };
  HeldGroups best;
  for (int order = 0; order < most_orders && (order == 0 || miss(best) > close); ++order) {
    Random(seed, "split", order).shuffle(sized);
    HeldGroups held = take_in_order(sized, wanted);
    if (order == 0 || miss(held) < miss(best)) best = std::move(held);
  }
  std::ranges::sort(best.leaders);
  std::vector<bool> held_out;
  held_out.reserve(dataset.questions.size());
  for (const Question& question : dataset.questions) {
    held_out.push_back(std::ranges::binary_search(best.leaders, groups.of(question.passage)));
  }
  return held_out;
}

bool near_share(const std::vector<bool>& held_out, double share) {
  const double got = static_cast<double>(std::ranges::count(held_out, true)) / static_cast<double>(held_out.size());
  return std::abs(got - share) <= std::min(0.1, std::min(share, 1 - share) / 3);
}

}  // namespace

DataSplit split_dataset(const Dataset& dataset, double share, std::uint64_t seed, SplitUnit unit) {
  if (std::isnan(share) || share <= 0 || share >= 1) {
    throw InputError(strf("The share to hold out is {}; give one between 0 and 1, such as 0.25.", share));
  }
  const bool titled = std::ranges::any_of(dataset.passages, [](const Passage& one) { return !one.title.empty(); });
  std::vector<bool> held_out;
  if (titled && unit != SplitUnit::passage) held_out = hold_out(dataset, share, seed, /*by_title=*/true);
  if (unit == SplitUnit::document && held_out.empty()) {
    throw InputError(strf("The titles in {} tell no two documents apart; split it by passage.", dataset.name));
  }
  const bool by_document = !held_out.empty() && (unit == SplitUnit::document || near_share(held_out, share));
  if (!by_document) held_out = hold_out(dataset, share, seed, /*by_title=*/false);
  if (held_out.empty()) {
    throw InputError(strf(
        "{} has questions on fewer than two passages, so it cannot be split; add questions on another.", dataset.name));
  }
  DataSplit split{.unit = by_document ? SplitUnit::document : SplitUnit::passage};
  split.parts.held_out = keep_questions(dataset, held_out);
  held_out.flip();
  split.parts.kept = keep_questions(dataset, held_out);
  return split;
}

// If tuning turns a tenth of the answers right or wrong, each question's difference in EM has a variance of about 0.1.
Resolution resolution_of(std::size_t held_out_questions) {
  constexpr double variance = 0.1;
  constexpr std::size_t enough = 100;
  const auto count = static_cast<double>(std::max<std::size_t>(1, held_out_questions));
  const double margin = 100 * 1.96 * std::sqrt(variance / count);
  const std::string chance = strf("a difference below about {:.{}f} points may be chance", margin, margin < 2 ? 1 : 0);
  if (held_out_questions >= enough) {
    return {false, strf("On {} held-out questions, {}.", held_out_questions, chance)};
  }
  return {true, strf("{} held-out {} too few to tell whether tuning helps: {}. Aim for {} or more.", held_out_questions,
                     held_out_questions == 1 ? "question is" : "questions are", chance, enough)};
}

}  // namespace outspan
