#pragma once

#include <ATen/core/Tensor.h>

#include "core/engine/kernels/attention.h"

namespace outspan {

// x [T, in] times the transpose of weight [out, in], plus the bias, in the weight's type.
at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias, Kernels kernels);

}  // namespace outspan
