#pragma once

#include <ATen/core/Tensor.h>

namespace outspan {

// [T, 2 × I] to [T, I]: GELU of the left half times the right half, in one pass. It cannot be differentiated twice.
at::Tensor cpu_gelu_gate(const at::Tensor& x);

}  // namespace outspan
