#include "core/data/subset.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/first_equal.h"
#include "core/base/random.h"

namespace outspan {
namespace {

// Chooses a share of the distinct passages that have questions, leaving at least `spare` of them.
std::vector<bool> choose(const Dataset& dataset, double share, std::uint64_t seed, std::ptrdiff_t spare) {
  const std::vector<std::uint32_t> first_equal = first_equal_passages(dataset);
  std::vector<bool> asked(first_equal.size());
  for (const Question& question : dataset.questions) asked[first_equal[question.passage]] = true;
  std::vector<std::uint32_t> order;
  for (std::uint32_t passage = 0; passage < asked.size(); ++passage) {
    if (asked[passage]) order.push_back(passage);
  }
  Random(seed, "passages").shuffle(order);
  const std::ptrdiff_t wanted = std::max(1L, std::lround(share * static_cast<double>(order.size())));
  std::vector<bool> chosen(first_equal.size());
  for (std::ptrdiff_t i = 0; i < std::min(wanted, std::ssize(order) - spare); ++i) chosen[order[i]] = true;
  for (std::size_t passage = 0; passage < chosen.size(); ++passage) chosen[passage] = chosen[first_equal[passage]];
  return chosen;
}

Dataset keep_passages(const Dataset& dataset, const std::vector<bool>& chosen) {
  std::vector<bool> keep;
  keep.reserve(dataset.questions.size());
  for (const Question& question : dataset.questions) keep.push_back(chosen[question.passage]);
  return keep_questions(dataset, keep);
}

Carved part_at(const Dataset& dataset, std::vector<bool> held_out) {
  Carved parts{.held_out = keep_passages(dataset, held_out)};
  held_out.flip();
  parts.kept = keep_passages(dataset, held_out);
  return parts;
}

}  // namespace

std::vector<std::uint32_t> first_equal_passages(const Dataset& dataset) {
  std::vector<std::string_view> texts;
  texts.reserve(dataset.passages.size());
  for (const Passage& passage : dataset.passages) texts.push_back(passage.text);
  return first_equal_texts(texts);
}

Dataset keep_questions(const Dataset& dataset, const std::vector<bool>& keep) {
  Dataset part{.name = dataset.name, .language = dataset.language};
  std::vector<bool> used(dataset.passages.size());
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    if (!keep[i]) continue;
    part.questions.push_back(dataset.questions[i]);
    used[dataset.questions[i].passage] = true;
  }
  std::vector<std::uint32_t> moved_to(used.size());
  for (std::size_t passage = 0; passage < used.size(); ++passage) {
    moved_to[passage] = part.passages.size();
    if (used[passage]) part.passages.push_back(dataset.passages[passage]);
  }
  for (Question& question : part.questions) question.passage = moved_to[question.passage];
  return part;
}

Dataset take_share(const Dataset& dataset, double share, std::uint64_t seed) {
  return keep_passages(dataset, choose(dataset, share, seed, 0));
}

Carved carve(const Dataset& dataset, double share, std::uint64_t seed) {
  return part_at(dataset, choose(dataset, share, seed, 1));
}

Carved carve_fold(const Dataset& dataset, int fold, int folds, std::uint64_t seed) {
  const std::vector<std::uint32_t> first_equal = first_equal_passages(dataset);
  std::vector<std::size_t> questions(first_equal.size());
  for (const Question& question : dataset.questions) ++questions[first_equal[question.passage]];
  if (std::ranges::count_if(questions, [](std::size_t count) { return count > 0; }) < folds) {
    std::vector<bool> held_out(dataset.questions.size());
    for (std::size_t i = fold; i < held_out.size(); i += folds) held_out[i] = true;
    Carved parts{.held_out = keep_questions(dataset, held_out)};
    held_out.flip();
    parts.kept = keep_questions(dataset, held_out);
    return parts;
  }
  std::vector<std::size_t> order(first_equal.size());
  std::iota(order.begin(), order.end(), 0);
  Random(seed, "folds").shuffle(order);
  // The most asked passages go first, each to the fold that is smallest so far.
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t passage) { return questions[passage]; });
  std::vector<std::size_t> sizes(folds);
  std::vector<bool> chosen(first_equal.size());
  for (const std::size_t passage : order) {
    const auto smallest = std::ranges::min_element(sizes);
    *smallest += questions[passage];
    chosen[passage] = smallest - sizes.begin() == fold;
  }
  for (std::size_t passage = 0; passage < chosen.size(); ++passage) chosen[passage] = chosen[first_equal[passage]];
  return part_at(dataset, std::move(chosen));
}

}  // namespace outspan
