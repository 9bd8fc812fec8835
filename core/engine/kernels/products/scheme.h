#pragma once

#include <array>
#include <cstdint>
#include <span>

// How a product C = A Bᵀ is made of smaller ones. Each matrix is cut into parts × parts blocks, numbered row by row.

namespace outspan {

// Block `first`, plus `sign` times block `second`.
struct BlockSum {
  int first;
  float sign = 0;
  int second = 0;
};

struct BlockProduct {
  BlockSum a, b;
  std::array<float, 4> into;  // how it counts in each block of C
};

struct Scheme {
  std::int64_t parts;
  std::span<const BlockProduct> products;

  // The size of a block, along a side of this size.
  constexpr std::int64_t part_of(std::int64_t size) const { return (size + parts - 1) / parts; }
};

inline constexpr BlockProduct one_product[] = {{{0}, {0}, {1}}};
inline constexpr Scheme whole_scheme{1, one_product};

// Seven products of halves do the work of eight (Strassen, 1969). The sums cost about a bit of precision, which only
// fp32 can spare.
inline constexpr BlockProduct seven_products[] = {{{0, 1, 3}, {0, 1, 3}, {1, 0, 0, 1}},    //
                                                  {{2, 1, 3}, {0}, {0, 0, 1, -1}},         //
                                                  {{0}, {2, -1, 3}, {0, 1, 0, 1}},         //
                                                  {{3}, {1, -1, 0}, {1, 0, 1, 0}},         //
                                                  {{0, 1, 1}, {3}, {-1, 1, 0, 0}},         //
                                                  {{2, -1, 0}, {0, 1, 2}, {0, 0, 0, 1}},   //
                                                  {{1, -1, 3}, {1, 1, 3}, {1, 0, 0, 0}}};  //
inline constexpr Scheme strassen_scheme{2, seven_products};

}  // namespace outspan
