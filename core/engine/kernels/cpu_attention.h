#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "core/engine/kernels/attention.h"

namespace outspan {

// attend() for fp32 or bf16 on the CPU. LibTorch's own fused kernel has no dropout and wants padding. This one keeps
// each head in the cache and stores no probabilities: the backward pass computes them again.
at::Tensor cpu_attention(const at::Tensor& qkv, const std::vector<std::int64_t>& lengths, const Dropout& dropout,
                         const AttentionForm& form);

}  // namespace outspan
