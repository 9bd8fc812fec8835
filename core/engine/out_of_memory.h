#pragma once

#include <exception>
#include <string>

namespace outspan {

// In any of its forms: from LibTorch's allocators, the CUDA runtime, cuBLAS or `new`.
bool is_out_of_memory(const std::exception& error);

// LibTorch follows its message with advice for Python and with a backtrace.
std::string first_line_of(const std::exception& error);

// "`what` does not fit in the GPU's memory; `advice`, …". `cause` tells whose memory it was.
[[noreturn]] void throw_does_not_fit(const std::string& what, const std::string& advice, const std::exception& cause);

// For work that cannot be done in smaller pieces: if it runs out of memory, the Error says what did not fit.
template <class Work>
auto must_fit(const std::string& what, const std::string& advice, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    if (!is_out_of_memory(error)) throw;
    throw_does_not_fit(what, advice, error);
  }
}

}  // namespace outspan
