#pragma once

#include <exception>
#include <functional>

namespace outspan {

// The calls by which CUDA records a graph. They are passed in so that every way of failing can be tried without a card.
struct CaptureCalls {
  std::function<void()> begin;
  std::function<void()> end;
  std::function<void()> abandon;      // does the clearing up that a failed `begin` or `end` has left undone
  std::function<void()> instantiate;  // makes the finished recording ready to run
};

// Records `work`. Whatever fails, the capture is ended once, and the first failure is the one that is thrown.
inline void capture(const CaptureCalls& calls, const std::function<void()>& work) {
  std::exception_ptr first_failure;
  const auto succeeds = [&](const std::function<void()>& call) {
    try {
      call();
      return true;
    } catch (...) {
      if (!first_failure) first_failure = std::current_exception();
      return false;
    }
  };
  const bool begun = succeeds(calls.begin);
  if (begun) succeeds(work);
  if (!begun || !succeeds(calls.end)) succeeds(calls.abandon);
  if (first_failure) std::rethrow_exception(first_failure);
  calls.instantiate();
}

}  // namespace outspan
