#include "core/engine/out_of_memory.h"

#include <c10/util/Exception.h>

#include <algorithm>
#include <array>
#include <new>

#include "core/base/error.h"

namespace outspan {
namespace {

// These arrive as LibTorch's general error. cuBLAS also reports its failed allocations as a failure to start.
constexpr std::array<std::string_view, 5> signs = {"can't allocate memory", "CUDA error: out of memory",
                                                   "CUDA driver error: out of memory", "_STATUS_ALLOC_FAILED",
                                                   "CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate"};

}  // namespace

bool is_out_of_memory(const std::exception& error) {
  if (dynamic_cast<const c10::OutOfMemoryError*>(&error) || dynamic_cast<const std::bad_alloc*>(&error)) return true;
  const auto* from_torch = dynamic_cast<const c10::Error*>(&error);
  return from_torch &&
         std::ranges::any_of(signs, [&](auto sign) { return from_torch->msg().find(sign) != std::string::npos; });
}

std::string first_line_of(const std::exception& error) {
  const auto* from_torch = dynamic_cast<const c10::Error*>(&error);
  const std::string message = from_torch ? from_torch->what_without_backtrace() : error.what();
  return message.substr(0, message.find('\n'));
}

void throw_does_not_fit(const std::string& what, const std::string& advice, const std::exception& cause) {
  if (first_line_of(cause).find("CUDA") == std::string::npos) {
    throw Error(strf("{} does not fit in this machine's memory; {}, or close other programs.", what, advice));
  }
  throw Error(
      strf("{} does not fit in the GPU's memory; {}, close other programs that use it, or choose the cpu device.", what,
           advice));
}

}  // namespace outspan
