#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/tiles.h"

// Prepares a line for a scaled arithmetic. In int16 that makes its numbers whole. In fp32 it gives both factors one
// size, so that adding them loses neither.

namespace outspan {

// The size of each of several runs of numbers.
template <int Count>
struct Extents {
  OUTSPAN_KERNEL void add(std::int64_t index, float value) {
    squares[index] += value * value;
    raise_to(largest[index], std::abs(value));
  }

  alignas(64) std::array<float, Count> squares{}, largest{};
};

// What one unit of a scaled line stands for. It is NaN if the line holds one.
OUTSPAN_KERNEL float step_of(float squares, float largest, Element element) {
  constexpr float root_of_longest = 40;
  static_assert(root_of_longest * root_of_longest >= 2 * most_pass_words);
  const bool squares_out_of_range = (largest < 1e-15F || largest > 1e15F) && !std::isnan(squares);
  const float length = squares_out_of_range ? root_of_longest * largest : std::sqrt(squares);
  // The product of two lines is at most that of their lengths, so it fits 32 bits. The sum of two numbers fits 16.
  return element == Element::fp32 ? length : std::max(length / 46000, largest / 16383);
}

OUTSPAN_KERNEL float gain_of(float step) {
  return step > 1e-37F ? 1 / step : 0;
}

// Adding this much rounds to a whole number, which lands in the low bits.
OUTSPAN_KERNEL Word rounded_short(float value) {
  return std::bit_cast<Word>(value + 0x1.8p23F) & 0xffff;
}

// sum + first × second, as a tile of this element computes it.
template <Element Kind>
OUTSPAN_KERNEL Word plus_product(Word sum, Word first, Word second) {
  if constexpr (Kind == Element::fp32) {
    return std::bit_cast<Word>(std::bit_cast<float>(sum) + std::bit_cast<float>(first) * std::bit_cast<float>(second));
  }
  const auto half = [](Word word, int shift) { return static_cast<Word>(static_cast<int>(word << shift) >> 16); };
  return sum + half(first, 0) * half(second, 0) + half(first, 16) * half(second, 16);
}

// The sum of the products of the first two in each `pair_step` words. The word after the last is read, but does not
// count.
template <Element Kind>
OUTSPAN_KERNEL Word surplus_of(const Word* line, std::int64_t words, std::int64_t pair_step) {
  static constexpr auto masks_by_step = [] {
    std::array<std::array<Word, most_pass_words>, std::max(avx2_pairs.word_unit, avx512_pairs.word_unit)> masks{};
    for (std::size_t step = 1; step <= masks.size(); ++step) {
      for (std::size_t i = 0; i < most_pass_words; i += step) masks[step - 1][i] = ~Word{0};
    }
    return masks;
  }();
  const auto& firsts = masks_by_step[pair_step - 1];
  alignas(64) std::array<Word, row_lanes> sums{};
  across(words, [&](std::int64_t i, int lane) OUTSPAN_INLINED {
    sums[lane] = plus_product<Kind>(sums[lane], line[i] & firsts[i], line[i + 1] & firsts[i]);
  });
  if constexpr (Kind == Element::int16) return std::reduce(sums.begin(), sums.end());
  return std::bit_cast<Word>(lane_sum(std::bit_cast<std::array<float, row_lanes>>(sums)));
}

// Writes the words of one pass of one line, and its notes.
template <Element Kind>
OUTSPAN_KERNEL void scale_line(const float* __restrict values, std::int64_t words, std::int64_t pair_step,
                               Word* __restrict line) {
  const std::int64_t count = words * elements_in_word(Kind);
  Extents<row_lanes> lanes;
  across(count, [&](std::int64_t i, int lane) OUTSPAN_INLINED { lanes.add(lane, values[i]); });
  const float step = step_of(lane_sum(lanes.squares), lane_max(lanes.largest), Kind);
  const float gain = gain_of(step);
  if constexpr (Kind == Element::fp32) {
    across(count, [&](std::int64_t i, int) OUTSPAN_INLINED { line[i] = std::bit_cast<Word>(values[i] * gain); });
  } else {
    typedef std::uint16_t Short __attribute__((may_alias));
    auto* const shorts = reinterpret_cast<Short*>(line);
    across(count, [&](std::int64_t i, int) OUTSPAN_INLINED { shorts[i] = rounded_short(values[i] * gain); });
  }
  line[words + step_note] = std::bit_cast<Word>(step);
  line[words + surplus_note] = pair_step > 0 ? surplus_of<Kind>(line, words, pair_step) : 0;
}

}  // namespace outspan
