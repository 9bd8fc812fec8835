#pragma once

#include <ATen/core/Tensor.h>

#include "core/engine/batch.h"
#include "core/engine/kernels/attention.h"
#include "core/model/families/families.h"

// The ways that an encoder learns where a token stands. All are computed on the batch's device, so a graph can hold
// them.

namespace outspan {

// [T]: RoBERTa's rows of the position table. They count on from `padding`, which is that token's id and its row.
at::Tensor positions_after(std::int64_t padding, const Packed& batch);

// `base` sets the wavelengths.
Rotation rotation_of(const Packed& batch, std::int64_t head_width, double base);

// [2 × longest - 1]: DeBERTa's row of the distance table for each query's position less a key's, in ascending order.
at::Tensor distance_rows(const Deberta& design, const Packed& batch);

}  // namespace outspan
