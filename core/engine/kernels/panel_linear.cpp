#include "core/engine/kernels/panel_linear.h"

#include <ATen/ATen.h>
#include <immintrin.h>

#include <ATen/Parallel.h>
#include <ATen/ceil_div.h>
#include "core/engine/kernels/row_rounding.h"

namespace outspan {
namespace {

constexpr std::int64_t panel_width = 16;
constexpr std::int64_t bytes_in_lane = 4;  // inputs that one 32-bit sum takes at once
constexpr int float_rows = 6;              // of a tile, whose sums fill the registers
constexpr int byte_rows = 4;
constexpr std::int64_t task_rows = 48;

struct Product {
  const float* x;
  const void* panels;
  const float* bias;
  float* result;
  std::int64_t rows, in, out;
  const float* steps = nullptr;  // these two as in Int8Matrix
  const float* sums = nullptr;
};

// A tile's rows of `x` lie side by side, so that one pointer walks them all. Rows past the end repeat the last.
[[gnu::target("avx2,fma")]] void float_task(const Product& it, std::int64_t first, std::int64_t end) {
  thread_local std::vector<float> tiles;
  tiles.resize(task_rows * it.in);
  for (std::int64_t row = 0; row < at::round_up<std::int64_t>(end - first, float_rows); ++row) {
    const float* from = it.x + std::min(first + row, end - 1) * it.in;
    float* to = tiles.data() + row / float_rows * float_rows * it.in + row % float_rows;
    for (std::int64_t k = 0; k < it.in; ++k) to[k * float_rows] = from[k];
  }
  for (std::int64_t column = 0; column < it.out; column += panel_width) {
    const float* panel = static_cast<const float*>(it.panels) + column * it.in;
    const float* ahead = panel + panel_width * it.in;  // the next panel comes from far, so it is fetched meanwhile
    for (std::int64_t row = first; row < end; row += float_rows) {
      const float* inputs = tiles.data() + (row - first) * it.in;
      __m256 sums[float_rows][2];
      for (auto& sum : sums) {
        sum[0] = _mm256_loadu_ps(it.bias + column);
        sum[1] = _mm256_loadu_ps(it.bias + column + 8);
      }
#pragma GCC unroll 4
      for (std::int64_t k = 0; k < it.in; ++k) {
        const __m256 left = _mm256_load_ps(panel + k * panel_width);
        const __m256 right = _mm256_load_ps(panel + k * panel_width + 8);
        __builtin_prefetch(ahead += panel_width * float_rows / task_rows, 0, 2);
#pragma GCC unroll 6
        for (int r = 0; r < float_rows; ++r) {
          const __m256 input = _mm256_set1_ps(inputs[k * float_rows + r]);
          sums[r][0] = _mm256_fmadd_ps(input, left, sums[r][0]);
          sums[r][1] = _mm256_fmadd_ps(input, right, sums[r][1]);
        }
      }
#pragma GCC unroll 6
      for (int r = 0; r < float_rows; ++r) {
        float* target = it.result + std::min(row + r, end - 1) * it.out + column;
        _mm256_storeu_ps(target, sums[r][0]);
        _mm256_storeu_ps(target + 8, sums[r][1]);
      }
    }
  }
}

[[gnu::target("avx2,fma")]] void byte_task(const Product& it, std::int64_t first, std::int64_t end) {
  thread_local std::vector<std::uint8_t> bytes;
  bytes.resize(task_rows * it.in);
  std::array<RowScale, task_rows> scales{};
  for (std::int64_t row = 0; row < at::round_up<std::int64_t>(end - first, byte_rows); ++row)
    scales[row] = round_row(it.x + std::min(first + row, end - 1) * it.in, bytes.data() + row * it.in, it.in);
  const __m256i ones = _mm256_set1_epi16(1);
  for (std::int64_t column = 0; column < it.out; column += panel_width) {
    const auto* panel = reinterpret_cast<const __m256i*>(static_cast<const char*>(it.panels) + column * it.in);
    for (std::int64_t row = 0; row < end - first; row += byte_rows) {
      const std::uint8_t* inputs = bytes.data() + row * it.in;
      __m256i sums[byte_rows][2] = {};
#pragma GCC unroll 2
      for (std::int64_t k = 0; k < it.in / bytes_in_lane; ++k) {
#pragma GCC unroll 4
        for (int r = 0; r < byte_rows; ++r) {
          const __m256i input = _mm256_broadcastd_epi32(_mm_loadu_si32(inputs + r * it.in + k * bytes_in_lane));
          for (int half = 0; half < 2; ++half) {
            const __m256i pairs = _mm256_maddubs_epi16(input, panel[2 * k + half]);
            sums[r][half] = _mm256_add_epi32(sums[r][half], _mm256_madd_epi16(pairs, ones));
          }
        }
      }
#pragma GCC unroll 8
      for (int part = 0; part < 2 * byte_rows; ++part) {
        const auto [least, step] = scales[row + part / 2];
        const std::int64_t at = column + part % 2 * panel_width / 2;
        const __m256 units = _mm256_cvtepi32_ps(sums[part / 2][part % 2]) * _mm256_loadu_ps(it.steps + at);
        _mm256_storeu_ps(it.result + std::min(first + row + part / 2, end - 1) * it.out + at,
                         units * step + _mm256_loadu_ps(it.sums + at) * least + _mm256_loadu_ps(it.bias + at));
      }
    }
  }
}

at::Tensor multiply(const at::Tensor& x, const at::Tensor& panels, const at::Tensor& bias,
                    void (*task)(const Product&, std::int64_t, std::int64_t), const float* steps, const float* sums) {
  const at::Tensor input = x.contiguous();
  const std::int64_t out = panels.size(0) * panel_width;
  const at::Tensor offsets = bias.defined() ? bias : at::zeros({out});
  at::Tensor result = at::empty({x.size(0), out});
  const Product product{input.data_ptr<float>(),
                        panels.data_ptr(),
                        offsets.data_ptr<float>(),
                        result.data_ptr<float>(),
                        x.size(0),
                        x.size(1),
                        out,
                        steps,
                        sums};
  // Every thread gets equally many tasks, of equal size.
  const std::int64_t tasks = at::round_up<std::int64_t>(at::ceil_div(product.rows, task_rows), at::get_num_threads());
  const std::int64_t size =
      at::round_up<std::int64_t>(at::ceil_div(product.rows, tasks), steps ? byte_rows : float_rows);
  run_tasks(at::ceil_div(product.rows, size),
            [&](std::int64_t index) { task(product, index * size, std::min(product.rows, (index + 1) * size)); });
  return result;
}

}  // namespace

bool panels_are_faster(const at::Tensor& weight) {
  static const bool suits = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && !has_avx512();
  // oneDNN has an instruction for bytes on processors with AVX-VNNI, and one of ours takes three.
  const bool type_suits =
      weight.scalar_type() == at::kFloat || (weight.scalar_type() == at::kChar && !__builtin_cpu_supports("avxvnni"));
  return suits && type_suits && weight.is_cpu() && weight.size(0) % panel_width == 0 &&
         weight.size(1) % bytes_in_lane == 0;
}

// [out / 16, in, 16], or for bytes [out / 16, in / 4, 16 × 4].
at::Tensor in_panels(const at::Tensor& weight) {
  const std::int64_t together = weight.scalar_type() == at::kChar ? bytes_in_lane : 1;
  return weight.view({-1, panel_width, weight.size(1) / together, together}).transpose(1, 2).contiguous().flatten(2);
}

at::Tensor panel_linear(const at::Tensor& x, const at::Tensor& panels, const at::Tensor& bias) {
  return multiply(x, panels, bias, float_task, nullptr, nullptr);
}

at::Tensor panel_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias) {
  return multiply(x, weight.packed, bias, byte_task, weight.steps.data_ptr<float>(), weight.sums.data_ptr<float>());
}

}  // namespace outspan
