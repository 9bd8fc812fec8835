#include "core/engine/kernels/products/tiles.h"

#include <vector>

#include "core/engine/kernels/products/tile_loops.h"

namespace outspan {
namespace {

using namespace tile_loops;

// A pair takes nearly twice the loads of two single words here, so six words have only one.
template <class Set>
OUTSPAN_KERNEL void multiply_avx2_strip(const Tile& tile, std::int64_t strip, const Word*& ahead,
                                        std::int64_t ahead_step, const Word*& next_tile) {
  using Sums = Set::Sums;
  constexpr int rows = avx2_pairs.rows, unit = avx2_pairs.word_unit, width = avx2_pairs.strip_columns;
  Sums sums[rows * 2] = {};
  const Word* a = tile.a;
  const Word* b = tile.b + strip * tile.b_strip_step;
  for (const Word* const end = b + tile.words * width; b != end; a += unit * rows, b += unit * width) {
    // Each pointer keeps a register, since an address with an index is slower.
    asm volatile("" : "+r"(a), "+r"(b));
    __builtin_prefetch(ahead += ahead_step, 0, 2);
    __builtin_prefetch(next_tile += 2 * unit, 0, 2);
    const Sums* const factors = reinterpret_cast<const Sums*>(b);  // two for each word
    const auto own = [&](int r, int word) OUTSPAN_INLINED -> const Word& { return a[word * rows + r]; };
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
  }
  store_sums<Set, rows, 2>(tile, strip * width, a, b, sums);
}

template <class Set>
[[gnu::target("avx2,fma"), gnu::flatten]] void multiply_avx2_pairs(const Tile& given) {
  const Tile tile = given;
  const std::int64_t strips = tile.columns / avx2_pairs.strip_columns;
  const Word* ahead = tile.ahead.data();
  const Word* next_tile = tile.a + avx2_pairs.rows * (tile.words + note_count);
  const std::int64_t ahead_step = std::ssize(tile.ahead) * avx2_pairs.word_unit / (strips * tile.words);
  for (std::int64_t strip = 0; strip < strips; ++strip)
    multiply_avx2_strip<Set>(tile, strip, ahead, ahead_step, next_tile);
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

}  // namespace outspan
