#pragma once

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

}  // namespace outspan
