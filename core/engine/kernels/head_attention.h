#pragma once

#include <cstdint>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/dropout.h"

// Attention for one head of one sequence, on one thread, in fp32 arithmetic.

namespace outspan {

struct Head {
  std::int64_t length;  // L
  std::int64_t width;   // D
  Dropout dropout;
  std::int64_t first_score;  // dropout's index of this head's [key, query] table
};

// [L, D] in the caller's memory.
struct HeadRows {
  Numbers numbers;
  std::int64_t stride;
};

struct Qkv {
  HeadRows queries, keys, values;
};

void attend_head(const Head& head, const Qkv& input, const HeadRows& output);

// From the gradient of the output to those of the input.
void attend_head_backward(const Head& head, const Qkv& input, const HeadRows& grad, const Qkv& gradient);

}  // namespace outspan
