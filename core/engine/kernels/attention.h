#pragma once

#include <ATen/core/Tensor.h>

#include "core/base/reporter.h"
#include "core/engine/batch.h"
#include "core/engine/kernels/dropout.h"

// Self-attention within each sequence of a packed batch: qkv [T, 3, heads, D] to [T, heads × D].

namespace outspan {

// `plain` uses only ordinary operations, so it can be differentiated twice.
enum class Kernels { fused, plain };

at::Tensor attend(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout, Kernels kernels);

// LibTorch's fused attention over a padded copy, for GPUs and precisions that flash attention does not take.
at::Tensor padded_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout);

// `fused` if, on this batch's lengths, its values and gradients are those of `plain`; else `plain`, with a warning.
Kernels checked_kernels(const Packed& batch, std::int64_t heads, std::int64_t head_width, at::ScalarType precision,
                        const Reporter& reporter);

}  // namespace outspan
