#pragma once

#include "core/engine/kernels/attention.h"

namespace outspan {

// attend() where a token sees `reach` tokens to each side, in LibTorch's operations. The packed tokens are cut into
// blocks of `reach`, and each block meets only itself and its two neighbours, so time and memory are linear in T.
at::Tensor local_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout, Kernels kernels,
                           std::int64_t reach);

}  // namespace outspan
