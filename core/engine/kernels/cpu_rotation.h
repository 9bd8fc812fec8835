#pragma once

#include <ATen/core/Tensor.h>

namespace outspan {

// Rotation's work on qkv [T, 3, heads, D] in one pass. The tables hold D numbers in fp32 for each token.
at::Tensor cpu_rotation(const at::Tensor& qkv, const at::Tensor& cosines, const at::Tensor& signed_sines);

}  // namespace outspan
