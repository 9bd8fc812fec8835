#include "core/engine/kernels/dropout.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

constexpr std::int64_t block = 1 << 11;
constexpr std::int64_t blocks_in_task = 32;

struct MaskedSum {
  Numbers target, base, x;  // a base without data is zero
  DropoutMask mask;
  std::int64_t first_index;
};

OUTSPAN_KERNEL void sum_range(const MaskedSum sum, std::int64_t begin, std::int64_t end) {
  alignas(64) float base[block] = {};
  alignas(64) float values[block] = {};
  for (; begin < end; begin += block) {
    const std::int64_t count = std::min(block, end - begin);
    if (sum.base.data) sum.base.read(begin, count, base);
    sum.x.read(begin, count, values);
    const auto first = static_cast<std::uint32_t>(sum.first_index + begin);
    if (sum.mask.keeps_all()) {
      for (std::uint32_t i = 0; i < block; ++i) values[i] += base[i];
    } else {
      for (std::uint32_t i = 0; i < block; ++i) values[i] = base[i] + values[i] * sum.mask(first + i);
    }
    sum.target.write(begin, count, values);
  }
}

// target = base + x × mask, for contiguous tensors. `base` may be undefined, or the target itself.
at::Tensor masked_sum(at::Tensor target, const at::Tensor& base, const at::Tensor& x, const Dropout& dropout,
                      std::int64_t first = 0) {
  const MaskedSum sum{numbers_of(target), numbers_of(base), numbers_of(x), DropoutMask(dropout), first};
  run_ranges(x.numel(), block * blocks_in_task,
             [&](std::int64_t begin, std::int64_t end) { vectorised<sum_range>(sum, begin, end); });
  return target;
}

}  // namespace

void seed_dropout(at::Device place, std::uint64_t seed) {
  if (place.is_cpu()) return;
  at::Generator generator = at::globalContext().defaultGenerator(place);
  generator.set_current_seed(seed);
}

at::Tensor drop(const at::Tensor& x, const Dropout& dropout, std::int64_t first) {
  if (dropout.rate == 0) return x;
  if (!x.is_cpu()) return at::dropout(x, dropout.rate, /*train=*/true);
  const at::Tensor ones = at::ones(x.sizes(), at::kFloat);
  return x * masked_sum(ones, {}, ones, dropout, first);
}

bool fits_cpu_kernels(const at::Tensor& x) {
  const bool type_fits = x.scalar_type() == at::kFloat || x.scalar_type() == at::kBFloat16;
  return x.is_cpu() && !x.is_sparse() && type_fits && x.is_contiguous();
}

void add_into(const at::Tensor& sum, const at::Tensor& x) {
  if (x.scalar_type() == at::kBFloat16 && fits_cpu_kernels(sum) && fits_cpu_kernels(x)) {
    masked_sum(sum, sum, x, {});
  } else {
    sum.add_(x);
  }
}

}  // namespace outspan
