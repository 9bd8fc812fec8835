#include "core/engine/kernels/dropout.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

// Wellons' lowbias32 hash, with half of the key entering midway so that two keys never give shifted copies.
OUTSPAN_VECTORISED void fill_mask(float* mask, std::uint32_t first, std::int64_t count, std::uint64_t key,
                                  double rate) {
  const auto threshold = static_cast<std::uint32_t>(rate * 0x1p32);
  const auto kept = static_cast<float>(1 / (1 - rate));
  const auto value = [&](std::int64_t index) {
    auto bits = static_cast<std::uint32_t>(first + index + key);
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU + static_cast<std::uint32_t>(key >> 32);
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return (bits ^ (bits >> 16)) < threshold ? 0.0F : kept;
  };
  std::int64_t done = 0;
  for (; done + 16 <= count; done += 16) {  // a fixed count is what lets -O2 vectorise
    for (int lane = 0; lane < 16; ++lane) mask[done + lane] = value(done + lane);
  }
  for (; done < count; ++done) mask[done] = value(done);
}

}  // namespace

void Dropout::fill(float* mask, std::int64_t first, std::int64_t count) const {
  fill_mask(mask, static_cast<std::uint32_t>(first), count, key, rate);
}

at::Tensor drop(const at::Tensor& x, const Dropout& dropout, std::int64_t first) {
  if (dropout.rate == 0) return x;
  if (!x.is_cpu()) return at::dropout(x, dropout.rate, /*train=*/true);
  const at::Tensor mask = at::empty(x.sizes(), at::kFloat);
  float* const values = mask.data_ptr<float>();
  const std::int64_t count = mask.numel();
  constexpr std::int64_t block = 1 << 16;
  run_tasks((count + block - 1) / block, [&](std::int64_t index) {
    const std::int64_t begin = index * block;
    dropout.fill(values + begin, first + begin, std::min(block, count - begin));
  });
  return x * mask;
}

}  // namespace outspan
