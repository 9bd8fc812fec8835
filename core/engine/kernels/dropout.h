#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace outspan {

// One use of dropout. On the CPU an element's fate is a hash of the key and its index: that is many times as fast as
// LibTorch's generator, the same for any number of threads, and lets a backward pass draw the mask again.
struct Dropout {
  double rate = 0;
  std::uint64_t key = 0;

  // 0 for a dropped element, else 1 / (1 - rate): for `count` elements from the `first` on.
  void fill(float* mask, std::int64_t first, std::int64_t count) const;
};

// Can be differentiated twice. `first` is the index of x's first element. On CUDA, its generator decides instead.
at::Tensor drop(const at::Tensor& x, const Dropout& dropout, std::int64_t first = 0);

}  // namespace outspan
