#include "core/engine/memory.h"

#include <ATen/DeviceAccelerator.h>
#include <c10/core/CPUAllocator.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "core/engine/cuda/runtime.h"

namespace outspan {
namespace {

constexpr std::size_t alignment = 64;
constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();

// Bytes of CPU tensors.
std::atomic<std::int64_t> held = 0;
std::atomic<std::int64_t> peak = 0;
std::atomic<std::int64_t> limit = no_limit;

std::int64_t size_of(void* block) {
  return static_cast<std::int64_t>(malloc_usable_size(block));
}

// Where the system gives huge pages only on request, asks for them for the heap as far as it has grown. They spare most
// page faults, and a matrix product most misses of the address cache.
void ask_for_huge_pages() {
  static const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  static char* const start = [] {
    char* const end = static_cast<char*>(sbrk(0));
    return end - reinterpret_cast<std::uintptr_t>(end) % page;
  }();
  static std::atomic<char*> asked = start;
  char* const end = static_cast<char*>(sbrk(0));
  if (asked.exchange(end) < end) madvise(start, end - start, MADV_HUGEPAGE);
}

// LibTorch's own allocator calls posix_memalign. Before 2.38, glibc's leaves a freed block a few bytes too small for
// the next tensor of its size, and the heap grows with every update. Plain malloc reuses the block.
struct TensorAllocator : c10::Allocator {
  c10::DataPtr allocate(std::size_t size) override {
    if (size == 0) return {nullptr, at::kCPU};
    const bool allowed = std::cmp_less_equal(size, limit - held);
    char* const block = allowed ? static_cast<char*>(std::malloc(size + alignment)) : nullptr;
    TORCH_CHECK_WITH(OutOfMemoryError, block != nullptr, "Cannot allocate ", size, " bytes.");
    ask_for_huge_pages();
    const std::int64_t now = held += size_of(block);
    if (now > peak) peak = now;
    const std::size_t offset = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    char* const data = block + offset;
    data[-1] = static_cast<char>(offset);
    return {data, data, &release, at::kCPU};
  }

  static void release(void* data) {
    if (!data) return;
    char* const bytes = static_cast<char*>(data);
    char* const block = bytes - bytes[-1];
    held -= size_of(block);
    std::free(block);
  }

  c10::DeleterFnPtr raw_deleter() const override { return &release; }
  void copy_data(void* to, const void* from, std::size_t size) const override { default_copy_data(to, from, size); }
};

// Before any tensor exists, since oneDNN frees a block through whichever allocator is current.
const bool installed = (c10::SetCPUAllocator(new TensorAllocator), true);

}  // namespace

void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_ARENA_MAX, 1);       // a thread's own arena would give its memory back
  mallopt(M_TOP_PAD, 64 << 20);  // so that huge pages are asked for before most of a new stretch is touched
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

std::int64_t memory_in_use(at::Device place) {
  if (place.is_cuda()) return at::accelerator::getDeviceStats(place.index()).reserved_bytes[0].current;
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

std::int64_t free_system_memory() {
  std::ifstream table("/proc/meminfo");
  std::string name;
  for (std::int64_t kilobytes = 0; table >> name >> kilobytes; table.ignore(16, '\n')) {
    if (name == "MemAvailable:") return 1024 * kilobytes;
  }
  return 0;
}

std::int64_t peak_memory_of(at::Device place, const std::function<void()>& work) {
  if (place.is_cpu()) {
    const std::int64_t before = peak = held.load();
    work();
    return peak - before;
  }
  const auto allocated = [&] { return at::accelerator::getDeviceStats(place.index()).allocated_bytes[0]; };
  at::accelerator::resetPeakStats(place.index());
  const std::int64_t before = allocated().current;
  work();
  return allocated().peak - before;
}

MemoryLimit::MemoryLimit(at::Device place, std::int64_t room) : place_(place) {
  if (place.is_cpu()) {
    limit = held + room;
  } else {
    release_cached_blocks();
    limit_card_memory(place, memory_in_use(place) + room);
  }
}

MemoryLimit::~MemoryLimit() {
  if (place_.is_cpu()) {
    limit = no_limit;
    return;
  }
  try {
    limit_card_memory(place_, std::nullopt);
  } catch (const std::exception&) {
    return;  // the card is broken, and its next use will say so
  }
}

}  // namespace outspan
