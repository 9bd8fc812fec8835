#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "core/engine/kernels/cpu.h"

namespace outspan {

// Rounds the rows of a layer's input to bytes, for products in int8.

// A row's value is about least + step × its byte.
struct RowScale {
  float least;
  float step;
};

// Calls visit(index, lane) for each index below `width`. A fixed count is what lets -O2 vectorise.
inline constexpr int row_lanes = 32;
OUTSPAN_KERNEL void across(std::int64_t width, auto visit) {
  std::int64_t done = 0;
  for (; done + row_lanes <= width; done += row_lanes) {
    for (int lane = 0; lane < row_lanes; ++lane) visit(done + lane, lane);
  }
  for (; done < width; ++done) visit(done, 0);
}

OUTSPAN_KERNEL RowScale round_row(const float* __restrict row, std::uint8_t* __restrict bytes, std::int64_t width) {
  std::array<float, row_lanes> lows;
  lows.fill(row[0]);
  std::array<float, row_lanes> highs = lows;
  across(width, [&](std::int64_t i, int lane) {
    lows[lane] = row[i] < lows[lane] ? row[i] : lows[lane];
    highs[lane] = row[i] > highs[lane] ? row[i] : highs[lane];
  });
  const float least = std::ranges::min(lows);
  const float step = std::max((std::ranges::max(highs) - least) / 255, 1e-30F);
  const float inverse = 1 / step;
  // Adding 2^23 rounds to a whole number, which lands in the low bits.
  across(width, [&](std::int64_t i, int) {
    bytes[i] = static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>((row[i] - least) * inverse + 0x1p23F));
  });
  return {least, step};
}

}  // namespace outspan
