#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/tiles.h"

// Prepares packed lines for a scaled arithmetic. In int16 that makes their numbers whole. In fp32 it gives both factors
// one size, so that adding them loses neither.

namespace outspan {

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

// A word's first and last number, before it is scaled. One of int16 then still holds bf16.
template <Element Kind>
OUTSPAN_KERNEL std::pair<float, float> numbers_in(Word word) {
  if constexpr (Kind == Element::fp32) return {std::bit_cast<float>(word), 0};
  return {std::bit_cast<float>(word << 16), std::bit_cast<float>(word & 0xffff0000)};
}

// Scales a group of [words, Width] in place, and adds its notes. Each of its `Width` lines keeps to lanes of its own.
template <Element Kind, int Width>
OUTSPAN_KERNEL void scale_group(Word* __restrict group, std::int64_t words, std::int64_t pair_step) {
  constexpr int lanes = std::lcm(Width, row_lanes);
  const auto for_each_word = [&](auto visit) OUTSPAN_INLINED {
    Word *run = group, *const end = group + words * Width;
    for (; end - run >= lanes; run += lanes) {
      for (int lane = 0; lane < lanes; ++lane) visit(run[lane], lane);
    }
    for (int lane = 0; lane < end - run; ++lane) visit(run[lane], lane);
  };
  alignas(64) float squares[lanes] = {}, largest[lanes] = {}, gains[lanes];
  for_each_word([&](Word word, int lane) OUTSPAN_INLINED {
    const auto [first, last] = numbers_in<Kind>(word);
    squares[lane] += first * first + last * last;
    raise_to(largest[lane], std::max(std::abs(first), std::abs(last)));
  });
  for (int line = 0; line < Width; ++line) {
    for (int lane = line + Width; lane < lanes; lane += Width) {
      squares[line] += squares[lane];
      raise_to(largest[line], largest[lane]);
    }
    const float step = step_of(squares[line], largest[line], Kind);
    group[(words + step_note) * Width + line] = std::bit_cast<Word>(step);
    for (int lane = line; lane < lanes; lane += Width) gains[lane] = gain_of(step);
  }
  for_each_word([&](Word& word, int lane) OUTSPAN_INLINED {
    const auto [first, last] = numbers_in<Kind>(word);
    word = Kind == Element::fp32 ? std::bit_cast<Word>(first * gains[lane])
                                 : rounded_short(first * gains[lane]) | rounded_short(last * gains[lane]) << 16;
  });
  alignas(64) Word surpluses[Width] = {};
  for (std::int64_t word = 0; pair_step > 0 && word < words; word += pair_step) {
    const Word* pair = group + word * Width;
    asm("" : "+r"(pair));  // or Clang would vectorise along the depth, with gathers
    for (int line = 0; line < Width; ++line)
      surpluses[line] = plus_product<Kind>(surpluses[line], pair[line], pair[Width + line]);
  }
  std::copy_n(surpluses, Width, group + (words + surplus_note) * Width);
}

}  // namespace outspan
