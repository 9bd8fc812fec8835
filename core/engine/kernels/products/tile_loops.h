#pragma once

#include "core/engine/kernels/products/lanes.h"

// The loops over a tile that suit vectors of any width. Each takes a set of instructions, as in lanes.h.

namespace outspan::tile_loops {

template <int Count>
OUTSPAN_KERNEL void unrolled(auto visit) {
#pragma GCC unroll 24
  for (int index = 0; index < Count; ++index) visit(index);
}

// Where the numbers of `column` begin.
OUTSPAN_KERNEL const Word* column_of(const Tile& tile, std::uint64_t column) {
  return tile.b + column / tile_column_unit * tile.b_strip_step + column % tile_column_unit;
}

// The vectors that follow the one at `b` may lie in later strips.
template <class Set>
OUTSPAN_KERNEL const Word* vector_of(const Tile& tile, const Word* b, int vector) {
  constexpr int in_strip = tile_column_unit / Set::lanes;
  return b + vector / in_strip * tile.b_strip_step + vector % in_strip * Set::lanes;
}

// `a` and `b` have passed their words, and so point at their notes.
template <class Set, int Rows, int Vectors>
OUTSPAN_KERNEL void store_sums(const Tile& tile, std::int64_t column, const Word* a, const Word* b,
                               const typename Set::Sums (&sums)[Rows * Vectors]) {
  using Floats = Set::Floats;
  using Surplus = std::conditional_t<std::is_same_v<typename Set::Number, float>, float, Word>;
  typedef Surplus Surpluses __attribute__((vector_size(sizeof(Floats)), aligned(4), may_alias));
  Floats steps[Vectors] = {};
  Surpluses surpluses[Vectors] = {};
  if constexpr (Set::scaled) {
    unrolled<Vectors>([&](int v) OUTSPAN_INLINED {
      const Word* const own = vector_of<Set>(tile, b, v);
      steps[v] = *reinterpret_cast<const Floats*>(own + step_note * tile.b_step);
      surpluses[v] = *reinterpret_cast<const Surpluses*>(own + surplus_note * tile.b_step);
    });
  }
  unrolled<Rows>([&](int r) OUTSPAN_INLINED {
    if (Set::paired && r >= tile.rows) return;
    const auto note = [&](Note which) { return Set::scaled ? a[r * tile.a_row_step + which * tile.a_word_step] : 0; };
    const auto step = std::bit_cast<float>(note(step_note));
    const auto surplus = std::bit_cast<Surplus>(note(surplus_note));
    unrolled<Vectors>([&](int v) OUTSPAN_INLINED {
      typename Set::Sums sum = sums[r * Vectors + v];
      if constexpr (Set::scaled) sum = decltype(sum)(Surpluses(sum) - (surpluses[v] + surplus));
      Floats result = __builtin_convertvector(sum, Floats);
      if constexpr (Set::scaled) result = result * step * steps[v];
      auto* const target = reinterpret_cast<Floats*>(tile.c + r * tile.c_step + column) + v;
      *target = tile.add ? *target + result : result;
    });
  });
}

template <class Set, int Rows, int Vectors>
OUTSPAN_KERNEL void multiply_columns(const Tile& tile, std::int64_t column) {
  using Sums = Set::Sums;
  Sums sums[Rows * Vectors] = {};
  Sums totals[Rows * Vectors] = {};
  const Word* a = tile.a;
  const Word* b = column_of(tile, column);
  const std::int64_t ahead_step =
      std::ssize(tile.ahead) * Vectors * Set::lanes * tile_word_unit / (tile.columns * tile.words);
  const Word* ahead = tile.ahead.data() + std::ssize(tile.ahead) * column / tile.columns;
  for (std::int64_t word = 0; word < tile.words; word += tile_word_unit) {
    __builtin_prefetch(ahead += ahead_step, 0, 2);
    // The processor does not foresee the next tile's rows, which are many short runs.
    if (column == 0 && word % 16 == 0)
      unrolled<Rows>([&](int r) OUTSPAN_INLINED { __builtin_prefetch(a + (tile_rows + r) * tile.a_row_step, 0, 2); });
    unrolled<tile_word_unit>([&](int) OUTSPAN_INLINED {
      Sums factors[Vectors];
      unrolled<Vectors>(
          [&](int v) OUTSPAN_INLINED { factors[v] = *reinterpret_cast<const Sums*>(vector_of<Set>(tile, b, v)); });
      unrolled<Rows>([&](int r) OUTSPAN_INLINED {
        const Word own = a[r * tile.a_row_step];
        unrolled<Vectors>([&](int v) OUTSPAN_INLINED { Set::add(sums[r * Vectors + v], own, factors[v]); });
      });
      a += tile.a_word_step;
      b += tile.b_step;
    });
    if constexpr (Set::short_sums)
      unrolled<Rows * Vectors>([&](int i) OUTSPAN_INLINED { Set::widen(totals[i], sums[i]); });
  }
  store_sums<Set, Rows, Vectors>(tile, column, a, b, Set::short_sums ? totals : sums);
}

template <class Set, int Rows = tile_rows>
OUTSPAN_KERNEL void multiply(const Tile tile) {
  if constexpr (Rows > 1) {
    if (tile.rows < Rows) return multiply<Set, Rows - 1>(tile);
  }
  constexpr int width = Set::vectors * Set::lanes;
  std::int64_t column = 0;
  for (; column + width <= tile.columns; column += width) multiply_columns<Set, Rows, Set::vectors>(tile, column);
  if constexpr (width > tile_column_unit) {
    if (column < tile.columns) multiply_columns<Set, Rows, tile_column_unit / Set::lanes>(tile, column);
  }
}

template <class Set>
OUTSPAN_KERNEL void multiply_paired_columns(const Tile& tile, std::int64_t column, const Word*& ahead,
                                            std::int64_t ahead_step) {
  using Sums = Set::Sums;
  constexpr int rows = avx512_pairs.rows, vectors = tile_column_unit / Set::lanes;
  Sums sums[rows * vectors] = {};
  const Word* a = tile.a;
  const Word* b = column_of(tile, column);
  const Word* next_tile = a + rows * (tile.words + note_count) + (column > 0 ? rows / 2 * tile.words : 0);
  for (std::int64_t word = 0; word < tile.words; word += 3, a += 3 * rows, b += 3 * tile_column_unit) {
    __builtin_prefetch(ahead += ahead_step, 0, 2);
    __builtin_prefetch(next_tile += 3 * rows / 2, 0, 2);
    Sums factors[3 * vectors];
    unrolled<3 * vectors>([&](int i) OUTSPAN_INLINED { factors[i] = reinterpret_cast<const Sums*>(b)[i]; });
    // Pairs alternate with the single words of other rows, so that adders and multipliers both always have work.
    unrolled<rows>([&](int r) OUTSPAN_INLINED {
      const Word first = a[r], second = a[rows + r];
      unrolled<vectors>([&](int v) OUTSPAN_INLINED {
        Set::add_pair(sums[r * vectors + v], first, second, factors[v], factors[vectors + v]);
      });
      const int other = (r + rows / 2) % rows;
      const Word third = a[2 * rows + other];
      unrolled<vectors>([&](int v)
                            OUTSPAN_INLINED { Set::add(sums[other * vectors + v], third, factors[2 * vectors + v]); });
    });
  }
  store_sums<Set, rows, vectors>(tile, column, a, b, sums);
}

template <class Set>
OUTSPAN_KERNEL void multiply_paired(const Tile tile) {
  const Word* ahead = tile.ahead.data();
  const std::int64_t ahead_step = std::ssize(tile.ahead) * tile_column_unit * 3 / (tile.columns * tile.words);
  for (std::int64_t column = 0; column < tile.columns; column += tile_column_unit)
    multiply_paired_columns<Set>(tile, column, ahead, ahead_step);
}

}  // namespace outspan::tile_loops
