#pragma once

#include <ATen/core/Tensor.h>

#include "core/engine/kernels/attention.h"

namespace outspan {

// x [T, in] times the transpose of weight [out, in], plus the bias if it is defined, in the weight's type; and with
// `gelu`, GELU of that. A weight from prepacked_matrix() gives no gradients.
at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias, Kernels kernels,
                  bool gelu = false);

// The same, with `out` padded to a multiple of 8 for the product and its gradients. A GPU's tensor cores want rows that
// begin on 16-byte boundaries, which a vocabulary of 30,522 or 50,265 tokens does not give.
at::Tensor aligned_linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias);

}  // namespace outspan
