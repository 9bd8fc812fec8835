#pragma once

#include <cstring>
#include <utility>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/tiles.h"

namespace outspan {

// Two neighbours along the inner dimension, as a word of bf16.
OUTSPAN_KERNEL Word pair_of(float first, float second) {
  return Bf16::rounded(first) >> 16 | (Bf16::rounded(second) & 0xffff0000);
}
OUTSPAN_KERNEL Word pair_of(Bf16 first, Bf16 second) {
  return first.bits | Word{second.bits} << 16;
}

// Makes words of two rows, where the inner dimension runs down the columns.
template <class Number>
OUTSPAN_KERNEL void pair_rows(const Number* __restrict first, const Number* __restrict second, Word* __restrict words,
                              std::int64_t count) {
  across(count, [&](std::int64_t i, int) OUTSPAN_INLINED { words[i] = pair_of(first[i], second[i]); });
}

constexpr int square_side = 16;
typedef Word WordRow __attribute__((vector_size(square_side * sizeof(Word)), aligned(4), may_alias));

// Within every square of twice this side, swaps the upper right quarter with the lower left one.
template <int Side, int Rows, int... Lane>
OUTSPAN_KERNEL void swap_quarters(WordRow (&rows)[Rows], std::integer_sequence<int, Lane...> /*lanes*/) {
#pragma GCC unroll 16
  for (int row = 0; row < Rows; ++row) {
    if (row & Side) continue;
    const WordRow upper = rows[row];
    const WordRow lower = rows[row + Side];
    rows[row] = __builtin_shufflevector(upper, lower, (Lane & Side ? square_side + Lane - Side : Lane)...);
    rows[row + Side] = __builtin_shufflevector(upper, lower, (Lane & Side ? square_side + Lane : Lane + Side)...);
  }
}

// Transposes `Rows` lines of 16 words. Eight lines or fewer make two small squares, side by side.
template <int Rows = square_side>
OUTSPAN_KERNEL void turn_square(const Word* from, std::int64_t from_step, Word* to, std::int64_t to_step) {
  constexpr int side = Rows > 8 ? square_side : 8;
  WordRow rows[side] = {};
#pragma GCC unroll 16
  for (int row = 0; row < Rows; ++row) rows[row] = *reinterpret_cast<const WordRow*>(from + row * from_step);
  constexpr auto lanes = std::make_integer_sequence<int, square_side>();
  if constexpr (side > 8) swap_quarters<8>(rows, lanes);
  swap_quarters<4>(rows, lanes);
  swap_quarters<2>(rows, lanes);
  swap_quarters<1>(rows, lanes);
#pragma GCC unroll 16
  for (int word = 0; word < square_side; ++word)
    std::memcpy(to + word * to_step, reinterpret_cast<const Word*>(&rows[word % side]) + word / side * side,
                Rows * sizeof(Word));
}

// Transposes `rows` × `columns` words. The rows are a multiple of `Rows`.
template <int Rows = square_side>
OUTSPAN_KERNEL void turn(const Word* from, std::int64_t from_step, std::int64_t rows, std::int64_t columns, Word* to,
                         std::int64_t to_step) {
  for (std::int64_t row = 0; row < rows; row += Rows, from += Rows * from_step) {
    std::int64_t column = 0;
    for (; column + square_side <= columns; column += square_side)
      turn_square<Rows>(from + column, from_step, to + column * to_step + row, to_step);
    for (; column < columns; ++column) {
      for (int i = 0; i < Rows; ++i)
        std::memcpy(to + column * to_step + row + i, from + i * from_step + column, sizeof(Word));
    }
  }
}

}  // namespace outspan
