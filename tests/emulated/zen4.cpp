// The arithmetic of an AMD processor with AVX-512, in AVX2. Linked before the engine, this takes the place of tiles.cpp
// and instructions.cpp, so that older processors test the loops, layouts and rounding that such a one gets.

#include "core/engine/kernels/products/tile_loops.h"

namespace outspan {
namespace {

using Words = Lanes<64, 1, Word>::Sums;
using Whole = Lanes<64, 1, int>::Sums;
using Shorts = Lanes<64, 1, std::uint16_t>::Sums;

// Adds the products of each lane's two signed halves. The sum wraps around.
void add_short_products(Whole& sum, const Words& a, const Words& b) {
  const Whole low = (Whole(a << 16) >> 16) * (Whole(b << 16) >> 16), high = (Whole(a) >> 16) * (Whole(b) >> 16);
  sum = Whole(Words(sum) + Words(low) + Words(high));
}

struct EmulatedBf16 : Lanes<64, 4, float> {
  static void add(Sums& sum, Word a, const Sums& b) {
    sum += std::bit_cast<float>(a & 0xffff0000) * Sums(Words(b) & 0xffff0000);
    sum += std::bit_cast<float>(a << 16) * Sums(Words(b) << 16);
  }
};

struct EmulatedBytes : Lanes<64, 4, int> {
  static void add(Sums& sum, Word a, const Sums& b) {
    for (int bit = 0; bit < 32; bit += 8)
      sum += static_cast<int>(a >> bit & 255) * (Sums(Words(b) << (24 - bit)) >> 24);
  }
};

struct EmulatedShorts : Lanes<64, 4, int> {
  static constexpr bool scaled = true;
  static void add(Sums& sum, Word a, const Sums& b) { add_short_products(sum, Words{} + a, Words(b)); }
};

struct EmulatedPairedShorts : EmulatedShorts {
  static constexpr bool paired = true;
  static void add_pair(Sums& sum, Word a0, Word a1, const Sums& b0, const Sums& b1) {
    add_short_products(sum, Words(Shorts(Words{} + a0) + Shorts(b1)), Words(Shorts(Words{} + a1) + Shorts(b0)));
  }
};

struct EmulatedPairedFloats : FloatLanes<64, 2> {
  static constexpr bool scaled = true, paired = true;
  static void add_pair(Sums& sum, Word a0, Word a1, const Sums& b0, const Sums& b1) {
    sum += (std::bit_cast<float>(a0) + b1) * (std::bit_cast<float>(a1) + b0);
  }
};

// Products and sums round once here, as they do there.
template <class Set>
[[gnu::target("avx2,fma"), gnu::flatten]] void emulated(const Tile& tile) {
  if constexpr (Set::paired) {
    tile_loops::multiply_paired<Set>(tile);
  } else {
    tile_loops::multiply<Set>(tile);
  }
}

}  // namespace

std::span<const Arithmetic> arithmetics() {
  static const Arithmetic all[] = {
      {"pairs", Element::fp32, emulated<EmulatedPairedFloats>, false, /*paired=*/true, avx512_pairs},
      {"pairs of shorts", Element::int16, emulated<EmulatedPairedShorts>, false, /*paired=*/true, avx512_pairs},
      {"floats", Element::fp32, emulated<FloatLanes<64, 4>>},
      {"bf16", Element::bf16, emulated<EmulatedBf16>},
      {"shorts", Element::int16, emulated<EmulatedShorts>},
      {"bytes", Element::int8, emulated<EmulatedBytes>}};
  return all;
}

// `avx512` would select compiled instructions, and `avx512_vnni` would count on oneDNN's having them.
const Instructions& instructions() {
  static const Instructions claimed{.avx2 = true, .avx512_bf16 = true, .separate_adders = true};
  return claimed;
}

}  // namespace outspan
