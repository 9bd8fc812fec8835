#include "core/engine/kernels/linear.h"

#include <ATen/ATen.h>

namespace outspan {

at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias, Kernels) {
  return at::linear(x.to(weight.scalar_type()), weight, bias.to(weight.scalar_type()));
}

}  // namespace outspan
