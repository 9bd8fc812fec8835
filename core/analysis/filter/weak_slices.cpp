#include "core/analysis/filter/weak_slices.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "core/analysis/filter/terms.h"
#include "core/analysis/statistics/clustered_mean.h"
#include "core/base/random.h"

namespace outspan {
namespace {

constexpr std::size_t most_terms = 3;
constexpr std::size_t beam_width = 16;
constexpr std::size_t most_slices = 5;
// One-sided, and shared by `most_slices` tests, this leaves chance one search in a hundred.
constexpr double confirming_errors = 2.88;
constexpr std::size_t fewest_questions = 8;
constexpr std::size_t fewest_passages = 5;

const Names searched_terms = {"dataset",        "question.word",   "answer.kind",   "overlap",        "unseen",
                              "passage.length", "question.length", "answer.length", "answer.position"};

using Words = std::vector<std::uint64_t>;

Words both(Words a, const Words& b) {
  std::ranges::transform(a, b, a.begin(), std::bit_and());
  return a;
}

std::size_t count_bits(const Words& bits) {
  std::size_t count = 0;
  for (const std::uint64_t word : bits) count += std::popcount(word);
  return count;
}

bool has_bit(const Words& bits, std::size_t index) {
  return (bits[index / 64] >> (index % 64) & 1) != 0;
}

double sum_over(const Words& bits, const std::vector<float>& values) {
  double sum = 0;
  for (std::size_t word = 0; word < bits.size(); ++word) {
    for (std::uint64_t left = bits[word]; left != 0; left &= left - 1)
      sum += values[64 * word + std::countr_zero(left)];
  }
  return sum;
}

// The quartiles, to two digits.
std::set<int> cut_points(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  std::set<int> points;
  for (std::size_t quarter = 1; quarter < 4 && !values.empty(); ++quarter) {
    const double value = values[quarter * values.size() / 4];
    const double unit = value < 100 ? 1 : std::pow(10, std::floor(std::log10(value)) - 1);
    const auto point = static_cast<int>(std::round(value / unit) * unit);
    points.insert(point > values.front() ? point : point + 1);
  }
  return points;
}

double deviation_of(const std::vector<float>& values) {
  return spread_of(std::vector<double>(values.begin(), values.end())).sd;
}

}  // namespace

struct SliceFinder::Conjunction {
  std::vector<std::size_t> conditions;
  Bits passes;        // in the first half
  double errors = 0;  // by which its mean lies above the rest's
  double merit = 0;
};

SliceFinder::SliceFinder(const Comparison& comparison, const FilterContext& context, std::span<const Row> rows)
    : comparison_(comparison) {
  for (const Row row : rows) {
    if (comparison.question(row).labelled())
      halves_[Random(comparison.facts(row).passage_key, "halves").below(2)].push_back(row);
  }
  for (const FilterTerm& term : question_terms(comparison, context)) {
    if (std::ranges::count(searched_terms, term.name) == 0) continue;
    for (const std::string& choice : term.choices) {
      const TextTest is_it = [&](std::string_view text) { return text == choice; };
      add_condition(term.name, strf("{} = {}", term.name, filter_name(choice)),
                    [&](Row row) { return term.text(row, is_it); });
    }
    if (!term.number) continue;
    std::vector<double> by_row(comparison.size());
    for (const Row row : rows) by_row[row] = term.number(row);
    std::vector<double> seen;
    for (const Row row : halves_[0]) seen.push_back(by_row[row]);
    for (const int point : cut_points(seen)) {
      add_condition(term.name + " <", strf("{} < {}", term.name, point), [&](Row row) { return by_row[row] < point; });
      add_condition(term.name + " >=", strf("{} >= {}", term.name, point),
                    [&](Row row) { return by_row[row] >= point; });
    }
  }
}

void SliceFinder::add_condition(const std::string& term, const std::string& filter,
                                const std::function<bool(Row)>& passes) {
  Condition condition{filter, term};
  for (std::size_t half = 0; half < 2; ++half) {
    const Rows& rows = halves_[half];
    condition.passes[half].resize((rows.size() + 63) / 64);
    for (std::size_t i = 0; i < rows.size(); ++i)
      condition.passes[half][i / 64] |= std::uint64_t{passes(rows[i])} << (i % 64);
  }
  conditions_.push_back(std::move(condition));
}

// A beam search. Each further term has to raise the merit, so that a slice is no more complex than it needs to be.
std::vector<SliceFinder::Conjunction> SliceFinder::search(const std::vector<float>& values, bool either_way) const {
  const auto all = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end(), 0.0) / all;
  const double deviation = deviation_of(values);
  const std::size_t fewest = std::max(fewest_questions, values.size() / 200);
  std::vector<Conjunction> found;
  std::vector<Conjunction> beam(deviation > 0 ? 1 : 0);
  for (std::size_t terms = 1; terms <= most_terms; ++terms) {
    std::vector<Conjunction> longer;
    std::set<std::vector<std::size_t>> tried;
    for (const Conjunction& parent : beam) {
      for (std::size_t added = 0; added < conditions_.size(); ++added) {
        const Condition& condition = conditions_[added];
        if (std::ranges::count(parent.conditions, condition.term, [&](std::size_t i) { return conditions_[i].term; }) >
            0)
          continue;
        Conjunction child{parent.conditions};
        child.conditions.insert(std::ranges::upper_bound(child.conditions, added), added);
        if (!tried.insert(child.conditions).second) continue;
        child.passes = terms == 1 ? condition.passes[0] : both(parent.passes, condition.passes[0]);
        const std::size_t count = count_bits(child.passes);
        if (count < fewest || count + fewest > values.size()) continue;
        const auto size = static_cast<double>(count);
        child.errors =
            (sum_over(child.passes, values) / size - mean) / deviation * std::sqrt(size * all / (all - size));
        child.merit = (either_way ? std::abs(child.errors) : -child.errors) - 0.75 * static_cast<double>(terms - 1);
        if (child.merit > parent.merit) longer.push_back(std::move(child));
      }
    }
    std::ranges::stable_sort(longer, std::greater(), &Conjunction::merit);
    longer.resize(std::min(longer.size(), beam_width));
    found.insert(found.end(), longer.begin(), longer.end());
    beam = std::move(longer);
  }
  std::ranges::stable_sort(found, std::greater(), &Conjunction::merit);
  return found;
}

WeakSlice SliceFinder::confirm(const Conjunction& found, const std::vector<float>& values) const {
  WeakSlice slice;
  Bits passes = conditions_[found.conditions.front()].passes[1];
  for (const std::size_t condition : found.conditions) {
    passes = both(passes, conditions_[condition].passes[1]);
    slice.filter = filter_both(slice.filter, conditions_[condition].filter);
  }
  ClusteredMean inside;
  ClusteredMean outside;
  for (std::size_t i = 0; i < values.size(); ++i) {
    (has_bit(passes, i) ? inside : outside).add(comparison_.facts(halves_[1][i]).passage_key, values[i]);
    if (has_bit(passes, i)) slice.tested.push_back(halves_[1][i]);
  }
  slice.questions = static_cast<std::int64_t>(count_bits(found.passes)) + inside.count();
  if (inside.count() < 2 || outside.count() < 2) return {};
  slice.inside = inside.mean();
  slice.outside = outside.mean();
  // A few questions may all score alike by luck, so their own spread is not trusted to be below the whole's.
  const double if_alike = deviation_of(values) * std::sqrt(1.0 / inside.count() + 1.0 / outside.count());
  const double error = std::max(if_alike, std::hypot(inside.error(), outside.error()));
  const double gap = slice.inside - slice.outside;
  slice.gap = {gap, gap - 1.96 * error, gap + 1.96 * error};
  // An error from few passages is itself uncertain: this is the first term of Student's correction.
  const auto passages = static_cast<double>(std::min(inside.passages(), outside.passages()));
  const double needed = confirming_errors * (1 + (confirming_errors * confirming_errors + 1) / (4 * passages));
  slice.confirmed = passages >= fewest_passages && slice.tested.size() >= fewest_questions &&
                    (found.errors > 0 ? gap : -gap) > needed * error;
  return slice;
}

std::vector<WeakSlice> SliceFinder::find(const SliceTarget& target) const {
  const auto score = [&](std::size_t model, Row row) {
    const Judged& judged = comparison_.judged(model, row);
    return target.by_f1 ? judged.f1 : judged.correct() ? 100.0F : 0.0F;
  };
  std::array<std::vector<float>, 2> values;
  for (std::size_t half = 0; half < 2; ++half) {
    for (const Row row : halves_[half])
      values[half].push_back(score(target.model, row) - (target.less ? score(*target.less, row) : 0));
  }
  std::vector<WeakSlice> slices;
  std::vector<Bits> taken;
  for (const Conjunction& found : search(values[0], target.less.has_value())) {
    const auto repeats = [&](const Bits& other) {
      const std::size_t shared = count_bits(both(other, found.passes));
      const bool is_the_rest = shared == 0 && count_bits(other) + count_bits(found.passes) == values[0].size();
      return is_the_rest || 2 * shared > std::min(count_bits(other), count_bits(found.passes));
    };
    if (found.merit < 1 || taken.size() == most_slices) break;
    if (std::ranges::any_of(taken, repeats)) continue;
    taken.push_back(found.passes);
    if (WeakSlice slice = confirm(found, values[1]); !slice.filter.empty()) slices.push_back(std::move(slice));
  }
  std::ranges::stable_partition(slices, &WeakSlice::confirmed);
  return slices;
}

}  // namespace outspan
