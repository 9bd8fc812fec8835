#pragma once

#include <ATen/core/Tensor.h>

// A linear layer in 8-bit integers, for prediction on the CPU. Each row of the weight and of the input has a scale of
// its own, so a token's result does not depend on its batch, and one token's outlier costs the others no precision.

namespace outspan {

struct Int8Matrix {
  at::Tensor packed;  // in oneDNN's layout, or in panels
  at::Tensor steps;   // [out], what one unit of a row is worth
  at::Tensor sums;    // [out], of each row as rounded
};

// `weight` is [out, in], in fp32.
Int8Matrix to_int8(const at::Tensor& weight);

// As linear(), from fp32 to fp32.
at::Tensor int8_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias);

}  // namespace outspan
