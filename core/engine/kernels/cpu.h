#pragma once

#include <c10/util/BFloat16.h>

#include <cstdint>
#include <functional>

// Marks a function that is called through vectorised().
#define OUTSPAN_KERNEL [[gnu::always_inline]] inline

namespace outspan {

// Calls task(0) to task(count - 1) on LibTorch's threads.
void run_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task);

inline bool has_avx512() {
  return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}

template <auto Kernel, class... Arguments>
[[gnu::target("avx512bw,avx512dq,avx512vl,fma")]] auto with_avx512(const Arguments&... arguments) {
  return Kernel(arguments...);
}

template <auto Kernel, class... Arguments>
[[gnu::target("avx2,fma")]] auto with_avx2(const Arguments&... arguments) {
  return Kernel(arguments...);
}

// Calls a kernel as compiled for the widest vectors that this CPU has. It may have a form of its own for each width.
template <auto Widest, auto Middle = Widest, auto Narrowest = Middle, class... Arguments>
auto vectorised(const Arguments&... arguments) {
  if (has_avx512()) return with_avx512<Widest>(arguments...);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2<Middle>(arguments...);
  return Narrowest(arguments...);
}

// Numbers in a tensor's memory, which a kernel reads and writes as fp32.
struct Numbers {
  void* data;
  bool bf16;  // else fp32

  [[gnu::always_inline]] void read(std::int64_t first, std::int64_t count, float* to, float scale = 1) const {
    if (bf16) return convert(static_cast<const c10::BFloat16*>(data) + first, to, count, scale);
    convert(static_cast<const float*>(data) + first, to, count, scale);
  }
  [[gnu::always_inline]] void write(std::int64_t first, std::int64_t count, const float* from, float scale = 1) const {
    if (bf16) return convert(from, static_cast<c10::BFloat16*>(data) + first, count, scale);
    convert(from, static_cast<float*>(data) + first, count, scale);
  }

 private:
  template <class From, class To>
  [[gnu::always_inline]] static void convert(const From* __restrict from, To* __restrict to, std::int64_t count,
                                             float scale) {
    std::int64_t done = 0;
    for (; done + 32 <= count; done += 32) {  // a fixed count is what lets -O2 vectorise
      for (int i = 0; i < 32; ++i) to[done + i] = static_cast<float>(from[done + i]) * scale;
    }
    for (; done < count; ++done) to[done] = static_cast<float>(from[done]) * scale;
  }
};

}  // namespace outspan
