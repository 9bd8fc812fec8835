#include "core/engine/kernels/products/tiles.h"

#include <immintrin.h>

#include <algorithm>
#include <vector>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

// A set of instructions has vectors of `bytes`, keeps `tile_rows` × `vectors` sums in registers, and adds to a sum the
// products of one word with a vector of words. Vectors go by reference, since how to pass them depends on the set.
template <int Bytes, int Vectors, class Number>
struct Lanes {
  static constexpr int lanes = Bytes / 4;
  static constexpr int vectors = Vectors;
  static constexpr bool short_sums = false;
  typedef float Floats __attribute__((vector_size(Bytes), aligned(4), may_alias));
  typedef Number Sums __attribute__((vector_size(Bytes), aligned(4), may_alias));
};

template <int Bytes, int Vectors>
struct FloatLanes : Lanes<Bytes, Vectors, float> {
  using Sums = Lanes<Bytes, Vectors, float>::Sums;
  OUTSPAN_KERNEL static void add(Sums& sum, Word a, const Sums& b) { sum += std::bit_cast<float>(a) * b; }
};

struct Avx512Bf16 : Lanes<64, 4, float> {
  [[gnu::target("avx512bf16")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = _mm512_dpbf16_ps(sum, __m512bh(_mm512_set1_epi32(a)), __m512bh(b));
  }
};

struct Avx512Bytes : Lanes<64, 4, int> {
  [[gnu::target("avx512vnni")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = Sums(_mm512_dpbusd_epi32(__m512i(sum), _mm512_set1_epi32(a), __m512i(b)));
  }
};

struct AvxVnniBytes : Lanes<32, 2, int> {
  [[gnu::target("avxvnni")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = Sums(_mm256_dpbusd_avx_epi32(__m256i(sum), _mm256_set1_epi32(a), __m256i(b)));
  }
};

// Widening to 32 bits takes a multiplier too, so it is done once for four words.
struct Avx2Bytes : Lanes<32, 2, int> {
  static constexpr bool short_sums = true;
  [[gnu::target("avx2")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = Sums(_mm256_add_epi16(__m256i(sum), _mm256_maddubs_epi16(_mm256_set1_epi32(a), __m256i(b))));
    asm volatile("" : "+x"(sum));  // a compiler that reorders these sums runs out of registers
  }
  [[gnu::target("avx2")]] static void widen(Sums& total, Sums& sum) {
    static constexpr Sums ones = Sums{} + 0x10001;
    total += Sums(_mm256_madd_epi16(__m256i(sum), __m256i(ones)));
    asm volatile("" : "+m"(total));
    sum = Sums{};
  }
};

template <int Count>
OUTSPAN_KERNEL void unrolled(auto visit) {
#pragma GCC unroll 24
  for (int index = 0; index < Count; ++index) visit(index);
}

template <class Set, int Rows, int Vectors>
OUTSPAN_KERNEL void multiply_columns(const Tile& tile, std::int64_t column) {
  using Sums = Set::Sums;
  Sums sums[Rows * Vectors] = {};
  Sums totals[Rows * Vectors] = {};
  const Word* a = tile.a;
  const Word* b = tile.b + column;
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
      unrolled<Vectors>([&](int v) OUTSPAN_INLINED { factors[v] = reinterpret_cast<const Sums*>(b)[v]; });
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
  unrolled<Rows * Vectors>([&](int i) OUTSPAN_INLINED {
    using Floats = Set::Floats;
    auto* target = reinterpret_cast<Floats*>(tile.c + i / Vectors * tile.c_step + column) + i % Vectors;
    const Floats result = __builtin_convertvector(Set::short_sums ? totals[i] : sums[i], Floats);
    *target = tile.add ? *target + result : result;
  });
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

[[gnu::target("avx512f"), gnu::flatten]] void avx512_floats(const Tile& tile) {
  multiply<FloatLanes<64, 4>>(tile);
}
[[gnu::target("avx512bf16"), gnu::flatten]] void avx512_bf16(const Tile& tile) {
  multiply<Avx512Bf16>(tile);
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
        {has.avx512, {"AVX-512", Element::fp32, avx512_floats}},
        {has.avx512_bf16, {"AVX-512 BF16", Element::bf16, avx512_bf16}},
        {has.avx512_vnni, {"AVX-512 VNNI", Element::int8, avx512_bytes}},
        {has.avx_vnni, {"AVX-VNNI", Element::int8, avx_vnni_bytes}},
        {has.avx2, {"AVX2", Element::fp32, avx2_floats}},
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

const Arithmetic* fastest_arithmetic(Element element) {
  const std::span<const Arithmetic> all = arithmetics();
  const auto found = std::ranges::find(all, element, &Arithmetic::element);
  return found != all.end() ? &*found : nullptr;
}

}  // namespace outspan
