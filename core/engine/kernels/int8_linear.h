#pragma once

#include <ATen/core/Tensor.h>

// A linear layer in 8-bit integers, for prediction on the CPU. Each row of the weight and of the input has a scale of
// its own, so a token's result does not depend on its batch, and one token's outlier costs the others no precision.

namespace outspan {

struct Int8Matrix {
  at::Tensor packed;  // in oneDNN's layout, or in panels
  at::Tensor steps;   // [out], what one unit of a row is worth
  at::Tensor sums;    // [out], of each row as rounded
  at::Tensor centre;  // [in]; if defined, it is subtracted from each row of the input
};

// `weight` is [out, in], in fp32. oneDNN also gets it on a processor for which Outspan has no faster products.
Int8Matrix to_int8(const at::Tensor& weight, bool for_onednn = false);

// As linear(). The result is in fp32, or in bf16 where that makes attention faster.
at::Tensor int8_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias, bool gelu = false);

}  // namespace outspan
