#include "core/base/out_of_memory.h"

#include <new>

namespace outspan {
namespace {

struct OutOfMemory : std::bad_alloc {
  const char* what() const noexcept override {
    return "There is not enough memory; close other programs, or use less data, fewer copies or a smaller batch.";
  }
};

}  // namespace

void explain_out_of_memory() {
  std::set_new_handler([] { throw OutOfMemory(); });
}

}  // namespace outspan
