#include "core/engine/kernels/linear.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/product.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct RowGradients {
  Numbers given, slopes, product;  // the last two have data only after GELU
  std::int64_t width;
};

OUTSPAN_KERNEL void sum_rows(const RowGradients it, std::int64_t first, std::int64_t end, float* __restrict sums) {
  constexpr std::int64_t run = 256;
  alignas(64) float values[run];
  alignas(64) float slopes[run];
  for (std::int64_t row = first; row < end; ++row) {
    for (std::int64_t column = 0; column < it.width; column += run) {
      const std::int64_t count = std::min(run, it.width - column);
      it.given.read(row * it.width + column, count, values);
      if (it.slopes.data) {
        it.slopes.read(row * it.width + column, count, slopes);
        across(count, [&](std::int64_t i, int) OUTSPAN_INLINED { values[i] *= slopes[i]; });
        it.product.write(row * it.width + column, count, values);
      }
      across(count, [&](std::int64_t i, int) OUTSPAN_INLINED { sums[column + i] += values[i]; });
    }
  }
}

// The gradients of the product and of the bias, in one pass over memory. `slopes` may be undefined.
std::pair<at::Tensor, at::Tensor> before_activation(const at::Tensor& grad, const at::Tensor& slopes) {
  constexpr std::int64_t task_rows = 64;
  const at::Tensor product = slopes.defined() ? at::empty_like(grad) : grad;
  const at::Tensor sums = at::zeros({at::ceil_div(grad.size(0), task_rows), grad.size(1)}, at::kFloat);
  const RowGradients rows{numbers_of(grad), numbers_of(slopes), numbers_of(product), grad.size(1)};
  run_ranges(grad.size(0), task_rows, [&](std::int64_t first, std::int64_t end) {
    vectorised<sum_rows>(rows, first, end, sums.data_ptr<float>() + first / task_rows * rows.width);
  });
  return {product, sums.sum(0)};
}

struct OwnLinear : torch::autograd::Function<OwnLinear> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& weight,
                            const std::optional<at::Tensor>& bias, bool gelu) {
    const at::Tensor slopes = gelu ? at::empty({x.size(0), weight.size(0)}, weight.options()) : at::Tensor();
    context->save_for_backward({x, weight, slopes});
    context->saved_data["has bias"] = bias.has_value();
    return times_transpose(x, weight, {weight.scalar_type(), bias.value_or(at::Tensor()), gelu, slopes});
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& x = saved[0];
    const bool wants_bias = context->saved_data["has bias"].toBool() && context->needs_input_grad(2);
    const auto [grad, of_bias] = wants_bias || saved[2].defined() ? before_activation(grads[0].contiguous(), saved[2])
                                                                  : std::pair(grads[0], at::Tensor());
    const Finish plain{x.scalar_type()};
    // An explanation needs no gradient of the weights, and the lowest layer that learns none of its input.
    return {context->needs_input_grad(0) ? times_transpose(grad, saved[1].t(), plain) : at::Tensor(),
            context->needs_input_grad(1) ? times_transpose(grad.t(), x.t(), plain) : at::Tensor(),
            wants_bias ? of_bias : at::Tensor(),
            {}};
  }
};

}  // namespace

at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias, Kernels kernels, bool gelu) {
  const at::ScalarType type = weight.scalar_type();
  if (is_in_panels(weight)) return times_panels(x, weight, prepacked_outputs(weight), {type, bias, gelu});
  const auto own_bias = bias.defined() ? std::optional(bias.to(type)) : std::nullopt;
  // A small product does not repay its packing.
  if (kernels != Kernels::fused || !weight.is_cpu() || weight.numel() < 1 << 16 || !has_own_products(type)) {
    const at::Tensor result = at::linear(x.to(type), weight, own_bias);
    return gelu ? at::gelu(result) : result;
  }
  const bool learns = at::GradMode::is_enabled() &&
                      (x.requires_grad() || weight.requires_grad() || (own_bias && own_bias->requires_grad()));
  return learns ? OwnLinear::apply(x.to(type), weight, own_bias, gelu) : times_transpose(x, weight, {type, bias, gelu});
}

at::Tensor aligned_linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
  const std::int64_t out = weight.size(0);
  const std::int64_t extra = (8 - out % 8) % 8;
  if (extra == 0) return linear(x, weight, bias, Kernels::plain);
  const at::Tensor longer = at::constant_pad_nd(weight, {0, 0, 0, extra});
  return linear(x, longer, at::constant_pad_nd(bias, {0, extra}), Kernels::plain).narrow(1, 0, out);
}

}  // namespace outspan
