#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/scheme.h"

namespace outspan {

// A factor as it lies in memory, where a run of neighbours follows either its depth or its lines.
struct FactorSource {
  FactorSource(const at::Tensor& factor, const Scheme& scheme)
      : along_depth(factor.stride(1) == 1),
        numbers(numbers_of(factor)),
        runs(factor.size(along_depth ? 0 : 1)),
        length(factor.size(along_depth ? 1 : 0)),
        step(factor.stride(along_depth ? 0 : 1)),
        part_runs(scheme.part_of(runs)),
        part_length(scheme.part_of(length)) {}

  // Where numbers `first` to `first + count` of one run of a block begin, and how many lie within the block's edges.
  OUTSPAN_KERNEL std::pair<std::int64_t, std::int64_t> find(int block, std::int64_t run, std::int64_t first,
                                                            std::int64_t count) const {
    const std::int64_t row = run + (along_depth ? block / 2 : block % 2) * part_runs;
    const std::int64_t column = first + (along_depth ? block % 2 : block / 2) * part_length;
    const std::int64_t left = run < part_runs && row < runs ? std::min(part_length - first, length - column) : 0;
    const std::int64_t present = std::clamp<std::int64_t>(left, 0, count);
    return {row * step + column, present};
  }

  // The processor does not foresee steps from run to run.
  OUTSPAN_KERNEL void fetch(int blocks, std::int64_t run, std::int64_t first, std::int64_t count) const {
    for (int block = 0; block < blocks; ++block) {
      const auto [at, present] = find(block, run, first, count);
      for (const char* line = numbers.address(at); line < numbers.address(at + present); line += 64)
        __builtin_prefetch(line);
    }
  }

  // Past a block's edges its numbers are zero. Only fp32 is cut into blocks that are added.
  OUTSPAN_KERNEL void read(const BlockSum& sum, std::int64_t run, std::int64_t first, std::int64_t count,
                           float* __restrict to) const {
    const auto [at, present] = find(sum.first, run, first, count);
    const auto [second_at, added] = find(sum.second, run, first, sum.sign != 0 ? count : 0);
    const std::int64_t both = std::min(present, added);
    const auto* const one = reinterpret_cast<const float*>(numbers.address(at));
    const auto* const other = reinterpret_cast<const float*>(numbers.address(second_at));
    const float sign = sum.sign;
    across(both, [&](std::int64_t i, int) OUTSPAN_INLINED { to[i] = one[i] + sign * other[i]; });
    if (both < present) numbers.read(at + both, present - both, to + both);
    std::fill(to + present, to + count, 0.F);
    for (std::int64_t i = both; i < added; ++i) to[i] += sign * other[i];
  }

  bool along_depth;
  Numbers numbers;
  std::int64_t runs, length, step, part_runs, part_length;
};

}  // namespace outspan
