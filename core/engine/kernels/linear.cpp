#include "core/engine/kernels/linear.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/products/product.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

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
    const at::Tensor grad = saved[2].defined() ? grads[0] * saved[2] : grads[0];
    const Finish plain{x.scalar_type()};
    // An explanation needs no gradient of the weights, and the lowest layer that learns none of its input.
    const bool has_bias = context->saved_data["has bias"].toBool();
    return {context->needs_input_grad(0) ? times_transpose(grad, saved[1].t(), plain) : at::Tensor(),
            context->needs_input_grad(1) ? times_transpose(grad.t(), x.t(), plain) : at::Tensor(),
            has_bias && context->needs_input_grad(2) ? grad.sum(0) : at::Tensor(),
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
