#pragma once

#include <ATen/core/Tensor.h>

#include "core/base/reporter.h"
#include "core/engine/batch.h"
#include "core/engine/kernels/dropout.h"
#include "core/engine/kernels/rotation.h"

// Self-attention within each sequence of a packed batch: qkv [T, 3, heads, D] to [T, heads × D].

namespace outspan {

// `plain` uses only LibTorch's kernels, and can be differentiated twice. `padded` is `fused` for a card that is
// not to use flash attention.
enum class Kernels { fused, plain, padded };

// How a layer's attention differs from BERT's. Local attention has no distances.
struct AttentionForm {
  std::int64_t reach = 0;  // a query sees the keys this far to each side, or all of them if this is 0
  int terms = 1;           // scores are divided by the root of terms × D
  // DeBERTa's two further terms: a query times its distance's key, and a key times that distance's query.
  at::Tensor distances;      // [R, 2, heads, D]: queries and keys, in qkv's type
  at::Tensor distance_rows;  // [2 × longest - 1], ascending: the row for each query's position less a key's
  Rotation rotation;
};

at::Tensor attend(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout, Kernels kernels,
                  const AttentionForm& form = {});

// LibTorch's fused attention over a padded copy, for GPUs, precisions and forms that flash attention does not take.
// It leaves the rotation to attend().
at::Tensor padded_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout,
                            const AttentionForm& form = {});

// `wanted` if, on this batch's lengths, its values and gradients are those of `plain`; else `plain`, with a warning.
// With a `reach`, local attention is checked too, and with `distances`, DeBERTa's.
Kernels checked_kernels(const Packed& batch, std::int64_t heads, std::int64_t head_width, at::ScalarType precision,
                        const Reporter& reporter, std::int64_t reach = 0, Kernels wanted = Kernels::fused,
                        bool distances = false);

}  // namespace outspan
