#pragma once

#include <immintrin.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/tiles.h"

// The multiplications of each set of instructions, which a tile's loop is made of.

namespace outspan {

// A set of instructions has vectors of `bytes`, keeps `tile_rows` × `vectors` sums in registers, and adds to a sum the
// products of one word with a vector of words. Vectors go by reference, since how to pass them depends on the set.
template <int Bytes, int Vectors, class Lane>
struct Lanes {
  using Number = Lane;
  static constexpr int lanes = Bytes / 4;
  static constexpr int vectors = Vectors;
  static constexpr bool short_sums = false;
  static constexpr bool scaled = false, paired = false;
  typedef float Floats __attribute__((vector_size(Bytes), aligned(4), may_alias));
  typedef Number Sums __attribute__((vector_size(Bytes), aligned(4), may_alias));
};

template <int Bytes, int Vectors>
struct FloatLanes : Lanes<Bytes, Vectors, float> {
  using Sums = Lanes<Bytes, Vectors, float>::Sums;
  OUTSPAN_KERNEL static void add(Sums& sum, Word a, const Sums& b) { sum += std::bit_cast<float>(a) * b; }
};

// The empty statements keep a compiler from reordering the sums, which makes it run out of registers.
struct Avx512Floats : Lanes<64, 4, float> {
  [[gnu::target("avx512f")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum += std::bit_cast<float>(a) * b;
    asm volatile("" : "+v"(sum));
  }
};

struct Avx512Bf16 : Lanes<64, 4, float> {
  [[gnu::target("avx512bf16")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = _mm512_dpbf16_ps(sum, __m512bh(_mm512_set1_epi32(a)), __m512bh(b));
    asm volatile("" : "+v"(sum));
  }
};

struct Avx512Bytes : Lanes<64, 4, int> {
  [[gnu::target("avx512vnni")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = Sums(_mm512_dpbusd_epi32(__m512i(sum), _mm512_set1_epi32(a), __m512i(b)));
    asm volatile("" : "+v"(sum));
  }
};

struct AvxVnniBytes : Lanes<32, 2, int> {
  [[gnu::target("avxvnni")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = Sums(_mm256_dpbusd_avx_epi32(__m256i(sum), _mm256_set1_epi32(a), __m256i(b)));
  }
};

struct Avx512Shorts : Lanes<64, 4, int> {
  static constexpr bool scaled = true;
  [[gnu::target("avx512vnni")]] static void add_product(Sums& sum, __m512i a, __m512i b) {
    asm volatile("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));  // Clang may split the intrinsic in two
  }
  [[gnu::target("avx512vnni")]] static void add(Sums& sum, Word a, const Sums& b) {
    add_product(sum, _mm512_set1_epi32(a), __m512i(b));
  }
};

struct AvxVnniShorts : Lanes<32, 2, int> {
  static constexpr bool scaled = true;
  [[gnu::target("avxvnni")]] static void add(Sums& sum, Word a, const Sums& b) {
    asm volatile("%{vex%} vpdpwssd %2, %1, %0" : "+x"(sum) : "x"(_mm256_set1_epi32(a)), "x"(b));
  }
};

struct Avx2Shorts : Lanes<32, 2, int> {
  static constexpr bool scaled = true;
  [[gnu::target("avx2")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum += Sums(_mm256_madd_epi16(_mm256_set1_epi32(a), __m256i(b)));
    asm volatile("" : "+x"(sum));
  }
};

// Widening to 32 bits takes a multiplier too, so it is done once for four words.
struct Avx2Bytes : Lanes<32, 2, int> {
  static constexpr bool short_sums = true;
  [[gnu::target("avx2")]] static void add(Sums& sum, Word a, const Sums& b) {
    sum = Sums(_mm256_add_epi16(__m256i(sum), _mm256_maddubs_epi16(_mm256_set1_epi32(a), __m256i(b))));
    asm volatile("" : "+x"(sum));
  }
  [[gnu::target("avx2")]] static void widen(Sums& total, Sums& sum) {
    static constexpr Sums ones = Sums{} + 0x10001;
    total += Sums(_mm256_madd_epi16(__m256i(sum), __m256i(ones)));
    asm volatile("" : "+m"(total));
    sum = Sums{};
  }
};

// A paired set adds (a₀ + b₁)(a₁ + b₀) to a sum too. Left to itself, a compiler would split its instructions, or copy
// the sums from register to register.
struct PairedFloats : Lanes<64, 2, float> {
  static constexpr bool scaled = true, paired = true;
  [[gnu::target("avx512f")]] static void add_product(Sums& sum, __m512 a, __m512 b) {
    asm volatile("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  }
  [[gnu::target("avx512f")]] static void add(Sums& sum, Word a, const Sums& b) {
    add_product(sum, _mm512_set1_ps(std::bit_cast<float>(a)), b);
  }
  [[gnu::target("avx512f")]] static void add_pair(Sums& sum, Word a0, Word a1, const Sums& b0, const Sums& b1) {
    add_product(sum, std::bit_cast<float>(a0) + b1, std::bit_cast<float>(a1) + b0);
  }
};

// The sums leave four of AVX2's registers, and a compiler that is left to itself spills. So `add_row` takes a row's two
// vectors at once, and `add_pair` loads its words again for each vector.
struct Avx2PairedFloats : Lanes<32, 2, float> {
  static constexpr bool scaled = true, paired = true;
  [[gnu::target("avx2,fma")]] static void add_row(Sums* sums, const Word& a, const Sums* b) {
    Sums own;
    asm volatile(
        "vbroadcastss %[a], %[own]\n"
        "vfmadd231ps %[own], %[b], %[sum]\n"
        "vfmadd231ps %[own], %[next_b], %[next_sum]"
        : [sum] "+x"(sums[0]), [next_sum] "+x"(sums[1]), [own] "=&x"(own)
        : [a] "m"(a), [b] "x"(b[0]), [next_b] "x"(b[1]));
  }
  [[gnu::target("avx2,fma")]] static void add_pair(Sums& sum, const Word& a0, const Word& a1, const Sums& b0,
                                                   const Sums& b1) {
    Sums first, second;
    asm volatile(
        "vbroadcastss %[a0], %[first]\n"
        "vbroadcastss %[a1], %[second]\n"
        "vaddps %[b1], %[first], %[first]\n"
        "vaddps %[b0], %[second], %[second]\n"
        "vfmadd231ps %[first], %[second], %[sum]"
        : [sum] "+x"(sum), [first] "=&x"(first), [second] "=&x"(second)
        : [a0] "m"(a0), [a1] "m"(a1), [b0] "x"(b0), [b1] "x"(b1));
  }
};

// Its sums may wrap around, since they come back in range when the surpluses are taken off.
struct PairedShorts : Avx512Shorts {
  static constexpr bool paired = true;
  [[gnu::target("avx512bw,avx512vnni")]] static void add_pair(Sums& sum, Word a0, Word a1, const Sums& b0,
                                                              const Sums& b1) {
    add_product(sum, _mm512_add_epi16(_mm512_set1_epi32(a0), __m512i(b1)),
                _mm512_add_epi16(_mm512_set1_epi32(a1), __m512i(b0)));
  }
};

// Both of a row's multiplications come before their additions, which on Zen 3 is faster than taking turns.
struct Avx2PairedShorts : Lanes<32, 2, int> {
  static constexpr bool scaled = true, paired = true;
  [[gnu::target("avx2")]] static void add_row(Sums* sums, const Word& a, const Sums* b) {
    Sums own, product;
    asm volatile(
        "vpbroadcastd %[a], %[own]\n"
        "vpmaddwd %[own], %[b], %[product]\n"
        "vpmaddwd %[own], %[next_b], %[own]\n"
        "vpaddd %[own], %[next_sum], %[next_sum]\n"
        "vpaddd %[product], %[sum], %[sum]"
        : [sum] "+x"(sums[0]), [next_sum] "+x"(sums[1]), [own] "=&x"(own), [product] "=&x"(product)
        : [a] "m"(a), [b] "x"(b[0]), [next_b] "x"(b[1]));
  }
  [[gnu::target("avx2")]] static void add_pair(Sums& sum, const Word& a0, const Word& a1, const Sums& b0,
                                               const Sums& b1) {
    Sums first, second;
    asm volatile(
        "vpbroadcastd %[a0], %[first]\n"
        "vpbroadcastd %[a1], %[second]\n"
        "vpaddw %[b1], %[first], %[first]\n"
        "vpaddw %[b0], %[second], %[second]\n"
        "vpmaddwd %[first], %[second], %[first]\n"
        "vpaddd %[first], %[sum], %[sum]"
        : [sum] "+x"(sum), [first] "=&x"(first), [second] "=&x"(second)
        : [a0] "m"(a0), [a1] "m"(a1), [b0] "x"(b0), [b1] "x"(b1));
  }
};

}  // namespace outspan
