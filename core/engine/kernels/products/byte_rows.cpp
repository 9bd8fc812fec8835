#include "core/engine/kernels/products/byte_rows.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

OUTSPAN_KERNEL RowScale round_row(float* __restrict row, const float* __restrict centre, std::uint8_t* __restrict bytes,
                                  std::int64_t width) {
  alignas(64) std::array<float, row_lanes> lows;
  lows.fill(row[0] - centre[0]);
  alignas(64) std::array<float, row_lanes> highs = lows;
  across(width, [&](std::int64_t i, int lane) OUTSPAN_INLINED {
    row[i] -= centre[i];
    lower_to(lows[lane], row[i]);
    raise_to(highs[lane], row[i]);
  });
  const float least = join_lanes(lows, [](float a, float b) { return a < b ? a : b; });
  const float step = std::max((lane_max(highs) - least) / 255, 1e-30F);
  const float inverse = 1 / step;
  // Adding 2^23 rounds to a whole number, which lands in the low bits.
  across(width, [&](std::int64_t i, int) OUTSPAN_INLINED {
    bytes[i] = static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>((row[i] - least) * inverse + 0x1p23F));
  });
  return {least, step};
}

OUTSPAN_KERNEL RowScale read_and_round(const Numbers numbers, std::int64_t row, const float* centre,
                                       std::span<float> values, std::uint8_t* bytes) {
  numbers.read(row * std::ssize(values), std::ssize(values), values.data());
  return round_row(values.data(), centre, bytes, std::ssize(values));
}

}  // namespace

ByteRows rounded_to_bytes(const at::Tensor& factor, std::int64_t width, const at::Tensor& centre) {
  const at::Tensor given = factor.contiguous();
  ByteRows rows{at::empty({given.size(0), width}, at::kByte), std::vector<RowScale>(given.size(0))};
  const at::Tensor origin = centre.defined() ? centre : at::zeros({given.size(1)}, at::kFloat);
  const Numbers numbers = numbers_of(given);
  auto* const bytes = rows.bytes.data_ptr<std::uint8_t>();
  run_ranges(given.size(0), 24, [&](std::int64_t first, std::int64_t end) {
    std::vector<float> values(given.size(1));
    for (std::int64_t row = first; row < end; ++row)
      rows.scales[row] =
          vectorised<read_and_round>(numbers, row, origin.data_ptr<float>(), std::span(values), bytes + row * width);
  });
  return rows;
}

}  // namespace outspan
