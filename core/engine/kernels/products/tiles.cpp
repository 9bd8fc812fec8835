#include "core/engine/kernels/products/tiles.h"

#include <vector>

#include "core/engine/kernels/products/lanes.h"

namespace outspan {
namespace {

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

template <class Set, bool AlongRows>
OUTSPAN_KERNEL void multiply_paired_columns(const Tile& tile, std::int64_t column, const Word*& ahead,
                                            std::int64_t ahead_step) {
  using Sums = Set::Sums;
  constexpr int rows = avx512_pairs.rows, vectors = tile_column_unit / Set::lanes;
  const std::int64_t row_step = AlongRows ? tile.a_row_step : 1;
  constexpr std::int64_t word_step = AlongRows ? 1 : rows;
  Sums sums[rows * vectors] = {};
  const Word* a = tile.a;
  const Word* b = column_of(tile, column);
  const Word* next_tile = a + rows * (tile.words + note_count) + (column > 0 ? rows / 2 * tile.words : 0);
  for (std::int64_t word = 0; word < tile.words; word += 3, a += 3 * word_step, b += 3 * tile_column_unit) {
    __builtin_prefetch(ahead += ahead_step, 0, 2);
    __builtin_prefetch(next_tile += 3 * rows / 2, 0, 2);
    Sums factors[3 * vectors];
    unrolled<3 * vectors>([&](int i) OUTSPAN_INLINED { factors[i] = reinterpret_cast<const Sums*>(b)[i]; });
    // Pairs alternate with the single words of other rows, so that adders and multipliers both always have work.
    unrolled<rows>([&](int r) OUTSPAN_INLINED {
      const Word first = a[r * row_step], second = a[r * row_step + word_step];
      unrolled<vectors>([&](int v) OUTSPAN_INLINED {
        Set::add_pair(sums[r * vectors + v], first, second, factors[v], factors[vectors + v]);
      });
      const int other = (r + rows / 2) % rows;
      const Word third = a[other * row_step + 2 * word_step];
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
  for (std::int64_t column = 0; column < tile.columns; column += tile_column_unit) {
    if (tile.a_word_step == 1) {
      multiply_paired_columns<Set, true>(tile, column, ahead, ahead_step);
    } else {
      multiply_paired_columns<Set, false>(tile, column, ahead, ahead_step);
    }
  }
}

// A pair takes nearly twice the loads of two single words here, so six words have only one.
template <class Set, bool AlongRows>
OUTSPAN_KERNEL void multiply_avx2_strip(const Tile& tile, std::int64_t strip, const Word*& ahead,
                                        std::int64_t ahead_step, const Word*& next_tile) {
  using Sums = Set::Sums;
  constexpr int rows = avx2_pairs.rows, unit = avx2_pairs.word_unit, width = avx2_pairs.strip_columns;
  constexpr std::int64_t word_step = AlongRows ? 1 : rows;
  Sums sums[rows * 2] = {};
  const Word* a[rows];
  unrolled<rows>([&](int r) OUTSPAN_INLINED { a[r] = tile.a + r * (AlongRows ? tile.a_row_step : 1); });
  const Word* b = tile.b + strip * tile.b_strip_step;
  for (const Word* const end = b + tile.words * width; b != end; b += unit * width) {
    // Each pointer keeps a register, since an address with an index is slower.
    asm volatile("" : "+r"(b));
    unrolled<AlongRows ? rows : 1>([&](int r) OUTSPAN_INLINED { asm volatile("" : "+r"(a[r])); });
    __builtin_prefetch(ahead += ahead_step, 0, 2);
    __builtin_prefetch(next_tile += 2 * unit, 0, 2);
    const Sums* const factors = reinterpret_cast<const Sums*>(b);  // two for each word
    const auto own = [&](int r, int word)
                         OUTSPAN_INLINED -> const Word& { return AlongRows ? a[r][word] : a[0][word * word_step + r]; };
    // Each vector's pairs are followed by half of the single words, which lets the loads catch up.
    unrolled<2>([&](int v) OUTSPAN_INLINED {
      const Sums b1 = factors[2 + v], b0 = factors[v];
      unrolled<rows>([&](int r) OUTSPAN_INLINED { Set::add_pair(sums[2 * r + v], own(r, 0), own(r, 1), b0, b1); });
      unrolled<2>([&](int single) OUTSPAN_INLINED {
        const int word = 2 + 2 * v + single;
        const Sums both[] = {factors[2 * word], factors[2 * word + 1]};
        unrolled<rows>([&](int r) OUTSPAN_INLINED { Set::add_row(sums + 2 * r, own(r, word), both); });
      });
    });
    unrolled<rows>([&](int r) OUTSPAN_INLINED { a[r] += unit * word_step; });
  }
  store_sums<Set, rows, 2>(tile, strip * width, a[0], b, sums);
}

template <class Set>
[[gnu::target("avx2,fma"), gnu::flatten]] void multiply_avx2_pairs(const Tile& given) {
  const Tile tile = given;
  const std::int64_t strips = tile.columns / avx2_pairs.strip_columns;
  const Word* ahead = tile.ahead.data();
  const Word* next_tile = tile.a + avx2_pairs.rows * (tile.words + note_count);
  const std::int64_t ahead_step = std::ssize(tile.ahead) * avx2_pairs.word_unit / (strips * tile.words);
  for (std::int64_t strip = 0; strip < strips; ++strip) {
    if (tile.a_word_step == 1) {
      multiply_avx2_strip<Set, true>(tile, strip, ahead, ahead_step, next_tile);
    } else {
      multiply_avx2_strip<Set, false>(tile, strip, ahead, ahead_step, next_tile);
    }
  }
}

[[gnu::target("avx512f"), gnu::flatten]] void paired_floats(const Tile& tile) {
  multiply_paired<PairedFloats>(tile);
}
[[gnu::target("avx512bw,avx512vnni"), gnu::flatten]] void paired_shorts(const Tile& tile) {
  multiply_paired<PairedShorts>(tile);
}
[[gnu::target("avx512f"), gnu::flatten]] void avx512_floats(const Tile& tile) {
  multiply<Avx512Floats>(tile);
}
[[gnu::target("avx512bf16"), gnu::flatten]] void avx512_bf16(const Tile& tile) {
  multiply<Avx512Bf16>(tile);
}
[[gnu::target("avx512vnni"), gnu::flatten]] void avx512_shorts(const Tile& tile) {
  multiply<Avx512Shorts>(tile);
}
[[gnu::target("avxvnni"), gnu::flatten]] void avx_vnni_shorts(const Tile& tile) {
  multiply<AvxVnniShorts>(tile);
}
[[gnu::target("avx512vnni"), gnu::flatten]] void avx512_bytes(const Tile& tile) {
  multiply<Avx512Bytes>(tile);
}
[[gnu::target("avxvnni"), gnu::flatten]] void avx_vnni_bytes(const Tile& tile) {
  multiply<AvxVnniBytes>(tile);
}
[[gnu::target("avx2,fma"), gnu::flatten]] void avx2_floats(const Tile& tile) {
  multiply<FloatLanes<32, 2>>(tile);
}
[[gnu::target("avx2"), gnu::flatten]] void avx2_shorts(const Tile& tile) {
  multiply<Avx2Shorts>(tile);
}
[[gnu::target("avx2"), gnu::flatten]] void avx2_bytes(const Tile& tile) {
  multiply<Avx2Bytes>(tile);
}
void sse_floats(const Tile& tile) {
  multiply<FloatLanes<16, 2>>(tile);
}

}  // namespace

std::span<const Arithmetic> arithmetics() {
  static const std::vector<Arithmetic> all = [] {
    const Instructions& has = instructions();
    const std::pair<bool, Arithmetic> table[] = {
        {has.avx512 && has.separate_adders,
         {"AVX-512 pairs", Element::fp32, paired_floats, false, /*paired=*/true, avx512_pairs}},
        {has.avx512_vnni && has.separate_adders,
         {"AVX-512 VNNI pairs", Element::int16, paired_shorts, false, /*paired=*/true, avx512_pairs}},
        {has.avx512, {"AVX-512", Element::fp32, avx512_floats}},
        {has.avx512_bf16, {"AVX-512 BF16", Element::bf16, avx512_bf16}},
        {has.avx512_vnni, {"AVX-512 VNNI shorts", Element::int16, avx512_shorts}},
        {has.avx_vnni, {"AVX-VNNI shorts", Element::int16, avx_vnni_shorts}},
        {has.avx512_vnni, {"AVX-512 VNNI", Element::int8, avx512_bytes}},
        {has.avx_vnni, {"AVX-VNNI", Element::int8, avx_vnni_bytes}},
        {has.separate_adders,
         {"AVX2 pairs", Element::fp32, multiply_avx2_pairs<Avx2PairedFloats>, false, /*paired=*/true, avx2_pairs}},
        {has.separate_adders,
         {"AVX2 pairs of shorts", Element::int16, multiply_avx2_pairs<Avx2PairedShorts>, false, /*paired=*/true,
          avx2_pairs}},
        {has.avx2, {"AVX2", Element::fp32, avx2_floats}},
        {has.avx2, {"AVX2 shorts", Element::int16, avx2_shorts}},
        {has.avx2, {"AVX2 bytes", Element::int8, avx2_bytes, /*short_sums=*/true}},
        {true, {"SSE", Element::fp32, sse_floats}}};
    std::vector<Arithmetic> usable;
    for (const auto& [present, arithmetic] : table) {
      if (present) usable.push_back(arithmetic);
    }
    return usable;
  }();
  return all;
}

const Arithmetic* plain_arithmetic(Element element) {
  for (const Arithmetic& arithmetic : arithmetics()) {
    if (arithmetic.element == element && !arithmetic.is_scaled()) return &arithmetic;
  }
  return nullptr;
}

const Arithmetic* fastest_arithmetic(Element element) {
  for (const Arithmetic& arithmetic : arithmetics()) {
    if (elements_in_word(arithmetic.element) == elements_in_word(element)) return &arithmetic;
  }
  return nullptr;
}

}  // namespace outspan
