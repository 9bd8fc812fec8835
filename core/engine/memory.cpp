#include "core/engine/memory.h"

#include <c10/core/CPUAllocator.h>
#include <malloc.h>

#include <cstdlib>
#include <limits>

namespace outspan {
namespace {

constexpr std::size_t alignment = 64;

// LibTorch's own allocator calls posix_memalign. Before 2.38, glibc's leaves a freed block a few bytes too small for
// the next tensor of its size, and the heap grows with every update. Plain malloc reuses the block.
struct TensorAllocator : c10::Allocator {
  c10::DataPtr allocate(std::size_t size) override {
    if (size == 0) return {nullptr, at::kCPU};
    char* const block = static_cast<char*>(std::malloc(size + alignment));
    TORCH_CHECK_WITH(OutOfMemoryError, block != nullptr, "Cannot allocate ", size, " bytes.");
    const std::size_t offset = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    char* const data = block + offset;
    data[-1] = static_cast<char>(offset);
    return {data, data, &release, at::kCPU};
  }

  static void release(void* data) {
    if (char* const bytes = static_cast<char*>(data)) std::free(bytes - bytes[-1]);
  }

  c10::DeleterFnPtr raw_deleter() const override { return &release; }
  void copy_data(void* to, const void* from, std::size_t size) const override { default_copy_data(to, from, size); }
};

// Before any tensor exists, since oneDNN frees a block through whichever allocator is current.
const bool installed = (c10::SetCPUAllocator(new TensorAllocator), true);

}  // namespace

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

}  // namespace outspan
