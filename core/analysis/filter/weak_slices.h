#pragma once

#include <array>
#include <functional>
#include "core/analysis/filter/filter.h"
#include "core/analysis/statistics/statistics.h"

namespace outspan {

// Searches conjunctions of up to three filter terms for questions that score unlike the rest. It finds them on one half
// of the passages and tests them on the other, which it has not seen.

// A model's score or, with `less`, its lead over that other model.
struct SliceTarget {
  std::size_t model = 0;
  std::optional<std::size_t> less;
  bool by_f1 = true;  // else by EM
};

struct WeakSlice {
  std::string filter;
  std::int64_t questions = 0;  // in both halves
  Rows tested;                 // those in the second half, which all of the following is about
  double inside = 0;
  double outside = 0;
  Interval gap;  // inside minus outside
  // The gap is as it was found, and so large that chance gives any such slice in about one search of a hundred.
  bool confirmed = false;
};

class SliceFinder {
 public:
  // Of the labelled questions among `rows`. The comparison must outlive it.
  SliceFinder(const Comparison& comparison, const FilterContext& context, std::span<const Row> rows);

  // A few slices that overlap little: where a model is worst, or where a lead is furthest from the usual one. Those
  // that are confirmed come first.
  std::vector<WeakSlice> find(const SliceTarget& target) const;

 private:
  // Of a half's questions, one bit each.
  using Bits = std::vector<std::uint64_t>;
  struct Condition {
    std::string filter;
    std::string term;
    std::array<Bits, 2> passes;  // in each half
  };
  struct Conjunction;

  void add_condition(const std::string& term, const std::string& filter, const std::function<bool(Row)>& passes);
  std::vector<Conjunction> search(const std::vector<float>& values, bool either_way) const;
  WeakSlice confirm(const Conjunction& found, const std::vector<float>& values) const;

  const Comparison& comparison_;
  std::array<Rows, 2> halves_;
  std::vector<Condition> conditions_;
};

}  // namespace outspan
