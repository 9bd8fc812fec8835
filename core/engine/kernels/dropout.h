#pragma once

#include <cstdint>

namespace at {
class Tensor;
}
namespace c10 {
struct Device;
}

namespace outspan {

// One use of dropout.
struct Dropout {
  double rate = 0;
  std::uint64_t key = 0;
};

// On the CPU an element's fate is a hash of the key and its index. That is many times as fast as LibTorch's generator,
// is the same for any number of threads, and lets a backward pass draw the mask again.
class DropoutMask {
 public:
  explicit DropoutMask(const Dropout& dropout)
      : key_(dropout.key),
        threshold_(static_cast<std::uint32_t>(dropout.rate * 0x1p32)),
        kept_(static_cast<float>(1 / (1 - dropout.rate))) {}

  bool keeps_all() const { return threshold_ == 0; }

  // 0 for a dropped element, else 1 / (1 - rate). This is Wellons' lowbias32 hash, with half of the key entering
  // midway so that two keys never give shifted copies.
  [[gnu::always_inline]] float operator()(std::uint32_t index) const {
    std::uint32_t bits = index + static_cast<std::uint32_t>(key_);
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU + static_cast<std::uint32_t>(key_ >> 32);
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return (bits ^ (bits >> 16)) < threshold_ ? 0.0F : kept_;
  }

 private:
  std::uint64_t key_;
  std::uint32_t threshold_;
  float kept_;
};

// Starts a GPU's generator again. A recorded graph cannot do that itself.
void seed_dropout(c10::Device place, std::uint64_t seed);

// Can be differentiated twice. `first` is the index of x's first element. On CUDA, its generator decides instead.
at::Tensor drop(const at::Tensor& x, const Dropout& dropout, std::int64_t first = 0);

// Whether Outspan's own CPU kernels take this tensor: fp32 or bf16, and dense.
bool fits_cpu_kernels(const at::Tensor& x);

// sum += x. LibTorch's CPU form would first make an fp32 copy of a bf16 `x`.
void add_into(const at::Tensor& sum, const at::Tensor& x);

}  // namespace outspan
