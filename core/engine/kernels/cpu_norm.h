#pragma once

#include <ATen/core/Tensor.h>

#include "core/engine/kernels/dropout.h"

namespace outspan {

struct LayerNorm {
  at::Tensor gain, bias;  // the bias may be undefined
  double epsilon;
};

// What the residual connection carries on: a sum's norm, as in BERT, or the sum itself, as in ModernBERT.
enum class Carried { norm, sum };

struct Stream {
  at::Tensor residual;
  at::Tensor input;  // the norm, for the next product; it may be rounded to that product's type already
};

// The layer norm of x + drop(addend), with one pass over memory each way. Both are [rows, width] and fit the CPU's
// kernels; `addend` may be undefined. The residual is in fp32. It cannot be differentiated twice.
Stream cpu_norm(const at::Tensor& x, const at::Tensor& addend, const Dropout& dropout, const LayerNorm& norm,
                Carried carried = Carried::norm);

}  // namespace outspan
