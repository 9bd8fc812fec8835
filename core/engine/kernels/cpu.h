#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "core/engine/kernels/instructions.h"

namespace at {
class Tensor;
}

// Marks a function that is called through vectorised().
#define OUTSPAN_KERNEL [[gnu::always_inline]] inline
// The same for a lambda within one.
#define OUTSPAN_INLINED __attribute__((always_inline))

namespace outspan {

// Calls task(0) to task(count - 1) on LibTorch's threads. Within a task, further tasks stay on its thread.
void run_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task);

// Calls work(first, end) for consecutive ranges of `size`, as tasks.
void run_ranges(std::int64_t count, std::int64_t size, const std::function<void(std::int64_t, std::int64_t)>& work);

// Calls work(block, first, end) for ranges that cover `count` items in each block. A thread keeps to a block of its own
// while there are any, and then helps with the others. The ranges get shorter, so that the threads end together.
void run_blocks(std::int64_t blocks, std::int64_t count,
                const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& work);

// The threads that tasks begun here would get.
std::int64_t threads_at_hand();

template <auto Kernel, class... Arguments>
[[gnu::target("avx512bw,avx512dq,avx512vl,fma")]] auto with_avx512(const Arguments&... arguments) {
  return Kernel(arguments...);
}

template <auto Kernel, class... Arguments>
[[gnu::target("avx2,fma")]] auto with_avx2(const Arguments&... arguments) {
  return Kernel(arguments...);
}

// Calls a kernel as compiled for the widest vectors that this CPU has.
template <auto Kernel, class... Arguments>
auto vectorised(const Arguments&... arguments) {
  if (instructions().avx512) return with_avx512<Kernel>(arguments...);
  if (instructions().avx2) return with_avx2<Kernel>(arguments...);
  return Kernel(arguments...);
}

// Calls visit(index, lane) for each index below `count`. A fixed number of lanes is what lets -O2 vectorise.
inline constexpr int row_lanes = 32;
OUTSPAN_KERNEL void across(std::int64_t count, auto visit) {
  std::int64_t done = 0;
  for (; done + row_lanes <= count; done += row_lanes) {
    for (int lane = 0; lane < row_lanes; ++lane) visit(done + lane, lane);
  }
  for (; done < count; ++done) visit(done, 0);
}

// Adding zero keeps a compiler from making these masked stores, which are very slow on Zen 3.
OUTSPAN_KERNEL void raise_to(float& bound, float value) {
  bound = (value > bound ? value : bound) + 0.F;
}
OUTSPAN_KERNEL void lower_to(float& bound, float value) {
  bound = (value < bound ? value : bound) + 0.F;
}

// Joins the lanes by halves, which takes a few vector steps where a running total takes one for each lane.
template <int Half = row_lanes / 2>
OUTSPAN_KERNEL float join_lanes(std::array<float, row_lanes> lanes, auto join) {
  for (int lane = 0; lane < Half; ++lane) lanes[lane] = join(lanes[lane], lanes[lane + Half]);
  if constexpr (Half > 1) return join_lanes<Half / 2>(lanes, join);
  return lanes[0];
}
OUTSPAN_KERNEL float lane_sum(const std::array<float, row_lanes>& lanes) {
  return join_lanes(lanes, std::plus());
}
OUTSPAN_KERNEL float lane_max(const std::array<float, row_lanes>& lanes) {
  return join_lanes(lanes, [](float a, float b) { return a > b ? a : b; });
}

// The upper half of an fp32 number. Unlike LibTorch's type it has no branch for NaN, so its loops vectorise well.
struct [[gnu::may_alias]] Bf16 {
  Bf16() = default;
  [[gnu::always_inline]] explicit Bf16(float value) : bits(rounded(value) >> 16) {}
  [[gnu::always_inline]] explicit operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

  // The upper 16 bits of the result are the nearest bf16, and the larger in size of two.
  [[gnu::always_inline]] static std::uint32_t rounded(float value) {
    return std::bit_cast<std::uint32_t>(value) + 0x8000;
  }

  std::uint16_t bits;
};

// Numbers in a tensor's memory, which a kernel reads and writes as fp32.
struct Numbers {
  void* data;
  bool bf16;  // else fp32

  [[gnu::always_inline]] char* address(std::int64_t index) const {
    return static_cast<char*>(data) + index * (bf16 ? 2 : 4);
  }
  [[gnu::always_inline]] Numbers from(std::int64_t index) const { return {address(index), bf16}; }
  [[gnu::always_inline]] void read(std::int64_t first, std::int64_t count, float* to, float scale = 1) const {
    if (bf16) return convert(static_cast<const Bf16*>(data) + first, to, count, scale);
    convert(static_cast<const float*>(data) + first, to, count, scale);
  }
  [[gnu::always_inline]] void write(std::int64_t first, std::int64_t count, const float* from, float scale = 1) const {
    if (bf16) return convert(from, static_cast<Bf16*>(data) + first, count, scale);
    convert(from, static_cast<float*>(data) + first, count, scale);
  }

 private:
  template <class From, class To>
  [[gnu::always_inline]] static void convert(const From* __restrict from, To* __restrict to, std::int64_t count,
                                             float scale) {
    // Adding zero keeps a compiler from calling memcpy, which is slow for runs this short.
    constexpr float zero = std::is_same_v<From, To> ? 0.F : -0.F;
    across(count, [&](std::int64_t i, int) OUTSPAN_INLINED { to[i] = To(static_cast<float>(from[i]) * scale + zero); });
  }
};

// Of a tensor in fp32 or bf16. An undefined one has no data.
Numbers numbers_of(const at::Tensor& tensor);

}  // namespace outspan
