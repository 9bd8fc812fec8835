#pragma once

#include <cstdint>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/dropout.h"
#include "core/engine/kernels/products/tiles.h"

// Attention for one head of one sequence, on one thread. All but its products is in fp32.

namespace outspan {

// Dropout's index for a share is first + key × key_step + query × query_step.
struct ShareNumbers {
  std::int64_t first, key_step, query_step;
};

struct Head {
  std::int64_t length;  // L
  std::int64_t width;   // D
  Dropout dropout;
  ShareNumbers numbers;
  std::int64_t reach;  // these three are AttentionForm's
  int terms;
  const std::int64_t* distance_rows;  // indexed by query - key, which may be negative; null if there are none
  const Arithmetic* arithmetic;       // of its products; bf16 only if the input is
};

// [L, D] in the caller's memory.
struct HeadRows {
  Numbers numbers;
  std::int64_t stride;
  // [L, D]. If they are given, rows turn when read, and back when written.
  const float *cosines = nullptr, *signed_sines = nullptr;
};

struct Qkv {
  HeadRows queries, keys, values;
  HeadRows distance_queries, distance_keys;  // [R, D]
};

void attend_head(const Head& head, const Qkv& input, const HeadRows& output);

// From the gradient of the output to those of the input.
void attend_head_backward(const Head& head, const Qkv& input, const HeadRows& grad, const Qkv& gradient);

}  // namespace outspan
