#include "core/engine/kernels/cpu_norm.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

struct Norm {
  Numbers x, addend;
  const float *gain, *bias;
  std::int64_t width;
  float epsilon;
};

OUTSPAN_KERNEL float mean_of(std::int64_t count, auto term) {
  alignas(64) std::array<float, row_lanes> sums{};
  across(count, [&](std::int64_t i, int lane) OUTSPAN_INLINED { sums[lane] += term(i); });
  return lane_sum(sums) / static_cast<float>(count);
}

template <class Number>
OUTSPAN_KERNEL void add_row(const char* address, std::int64_t width, float* __restrict row) {
  const auto* __restrict const from = reinterpret_cast<const Number*>(address);
  across(width, [&](std::int64_t i, int) OUTSPAN_INLINED { row[i] += static_cast<float>(from[i]); });
}

OUTSPAN_KERNEL void norm_row(const Norm it, std::int64_t first, float* __restrict row) {
  it.x.read(first, it.width, row);
  if (it.addend.bf16) {
    add_row<Bf16>(it.addend.address(first), it.width, row);
  } else if (it.addend.data) {
    add_row<float>(it.addend.address(first), it.width, row);
  }
  const float mean = mean_of(it.width, [&](std::int64_t i) OUTSPAN_INLINED { return row[i]; });
  const float variance =
      mean_of(it.width, [&](std::int64_t i) OUTSPAN_INLINED { return (row[i] - mean) * (row[i] - mean); });
  const float scale = 1 / std::sqrt(variance + it.epsilon);
  across(it.width,
         [&](std::int64_t i, int) OUTSPAN_INLINED { row[i] = (row[i] - mean) * scale * it.gain[i] + it.bias[i]; });
}

}  // namespace

at::Tensor cpu_norm(const at::Tensor& x, const at::Tensor& addend, const at::Tensor& gain, const at::Tensor& bias,
                    double epsilon) {
  at::Tensor result = at::empty(x.sizes(), at::kFloat);
  const at::Tensor shift = bias.defined() ? bias : at::zeros_like(gain);
  const Norm norm{numbers_of(x),           numbers_of(addend), gain.data_ptr<float>(),
                  shift.data_ptr<float>(), x.size(1),          static_cast<float>(epsilon)};
  run_ranges(x.size(0), 32, [&, rows = result.data_ptr<float>()](std::int64_t first, std::int64_t end) {
    for (std::int64_t at = first * norm.width; at < end * norm.width; at += norm.width)
      vectorised<norm_row>(norm, at, rows + at);
  });
  return result;
}

}  // namespace outspan
