#pragma once

#include <ATen/core/Tensor.h>

namespace outspan {

// The layer norm of x + addend in one pass, in fp32 and without a gradient. Both are [rows, width] and fit the CPU's
// kernels. `addend` and `bias` may be undefined.
at::Tensor cpu_norm(const at::Tensor& x, const at::Tensor& addend, const at::Tensor& gain, const at::Tensor& bias,
                    double epsilon);

}  // namespace outspan
