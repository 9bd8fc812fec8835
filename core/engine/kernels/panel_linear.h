#pragma once

#include "core/engine/kernels/int8_linear.h"

namespace outspan {

// Linear layers for prediction on a processor with AVX2 and no wider vectors. There oneDNN packs a weight anew for each
// product; these pack it once, into panels of 16 outputs, and finish each result while it is in registers.

// For a matrix [out, in], in fp32 or in int8 of seven bits.
bool panels_are_faster(const at::Tensor& weight);
at::Tensor in_panels(const at::Tensor& weight);

inline bool is_in_panels(const at::Tensor& weight) {
  return weight.dim() == 3;
}

// As linear() and int8_linear(), without gradients.
at::Tensor panel_linear(const at::Tensor& x, const at::Tensor& panels, const at::Tensor& bias);
at::Tensor panel_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias);

}  // namespace outspan
