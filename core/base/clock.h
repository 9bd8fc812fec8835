#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "core/base/reporter.h"

namespace outspan {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Estimates each activity's time left from its pace since it was first seen, which is right after a resume too.
class TimeLeft {
 public:
  std::optional<double> seconds(const Progress& progress);

 private:
  struct Start {
    Stopwatch watch;
    std::int64_t done = 0;
  };
  std::map<std::string, Start> starts_;
};

}  // namespace outspan
