#pragma once

#include <cstdint>
#include <unordered_map>
#include "core/analysis/statistics/statistics.h"

namespace outspan {

// The mean of a value over questions, and how far it may be from that of other passages' questions.
class ClusteredMean {
 public:
  void add(std::uint64_t passage_key, double value);

  std::int64_t count() const { return all_.count; }
  std::size_t passages() const { return by_passage_.size(); }
  double mean() const { return all_.count > 0 ? all_.sum / static_cast<double>(all_.count) : 0; }
  // The standard error by passage. That of a few passages can be small by luck, so it is never below the one that
  // takes the questions as independent. Infinite for fewer than two questions.
  double error() const;
  // The mean, with a normal 95% interval.
  Interval interval() const;
  // For values of 0 and 1: their percentage, with Wilson's 95% interval for as many independent questions as would
  // give that error.
  Interval share() const;

 private:
  struct Sum {
    double sum = 0;
    std::int64_t count = 0;
  };
  Sum all_;
  double squares_ = 0;
  std::unordered_map<std::uint64_t, Sum> by_passage_;
};

}  // namespace outspan
