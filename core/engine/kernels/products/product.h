#pragma once

#include "core/engine/kernels/products/panels.h"

// Large matrix products on the CPU, on all threads. A result does not depend on their number.

namespace outspan {

// What is done to a product's sums while they are in the cache.
struct Finish {
  at::ScalarType type;  // of the result: fp32 or bf16
  at::Tensor bias;      // [out], if defined
  bool gelu = false;
  at::Tensor slopes;       // [rows, out]; if defined, it is filled with GELU's derivative
  at::Tensor steps, sums;  // in int8, as in Int8Matrix
};

// Whether these products are the fastest way to multiply in this type, on this processor.
bool has_own_products(at::ScalarType type);

// x [rows, in] times the transpose of a matrix [out, in] that is in panels. `centre` is as in Int8Matrix.
at::Tensor times_panels(const at::Tensor& x, const at::Tensor& panels, std::int64_t out, const Finish& finish,
                        const at::Tensor& centre = {});

// a [rows, depth] times the transpose of b [out, depth], in the arithmetic of the result's type.
at::Tensor times_transpose(const at::Tensor& a, const at::Tensor& b, const Finish& finish);

// A matrix [out, in] in panels, for many products; or as it is, if its shape or type has no gain from that.
at::Tensor prepacked_matrix(const at::Tensor& weight);

// The `out` of a matrix that prepacked_matrix() has put in panels.
std::int64_t prepacked_outputs(const at::Tensor& panels);

inline bool is_in_panels(const at::Tensor& weight) {
  return weight.dim() == 4;
}

}  // namespace outspan
