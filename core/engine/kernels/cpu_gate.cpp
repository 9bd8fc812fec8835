#include "core/engine/kernels/cpu_gate.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/functions.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr std::int64_t block = 128;
constexpr std::int64_t task_rows = 32;

// With a `grad` of the gate's result, `to` is the gradient of x. Otherwise it is that result.
OUTSPAN_KERNEL void gate_row(const Numbers x, const Numbers grad, const Numbers to, std::int64_t half,
                             std::int64_t row) {
  float left[block] = {}, right[block] = {}, grads[block] = {};
  for (std::int64_t column = 0; column < half; column += block) {
    const std::int64_t count = std::min(block, half - column);
    const std::int64_t wide = 2 * row * half + column;
    x.read(wide, count, left);
    x.read(wide + half, count, right);
    if (!grad.data) {
      for (int i = 0; i < block; ++i) grads[i] = left[i] * normal_share(left[i]) * right[i];
      to.write(row * half + column, count, grads);
      continue;
    }
    grad.read(row * half + column, count, grads);
    for (int i = 0; i < block; ++i) {
      const float share = normal_share(left[i]);
      const float of_right = grads[i] * left[i] * share;
      left[i] = grads[i] * right[i] * (share + left[i] * normal_density(left[i]));
      right[i] = of_right;
    }
    to.write(wide, count, left);
    to.write(wide + half, count, right);
  }
}

at::Tensor gate_rows(const at::Tensor& x, const at::Tensor& grad, at::Tensor to) {
  const std::array numbers{numbers_of(x), numbers_of(grad), numbers_of(to)};
  run_ranges(x.size(0), task_rows, [&, half = x.size(1) / 2](std::int64_t first, std::int64_t end) {
    for (std::int64_t row = first; row < end; ++row)
      vectorised<gate_row>(numbers[0], numbers[1], numbers[2], half, row);
  });
  return to;
}

struct GeluGate : torch::autograd::Function<GeluGate> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x) {
    context->save_for_backward({x});
    return gate_rows(x, {}, at::empty({x.size(0), x.size(1) / 2}, x.options()));
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const at::Tensor x = context->get_saved_variables()[0];
    return {gate_rows(x, grads[0].contiguous(), at::empty_like(x))};
  }
};

}  // namespace

at::Tensor cpu_gelu_gate(const at::Tensor& x) {
  return GeluGate::apply(x);
}

}  // namespace outspan
