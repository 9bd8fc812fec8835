#include "core/engine/kernels/linear.h"

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/autograd/custom_function.h>

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// LibTorch gives fp32 products to MKL, which is slow on AMD processors, and adds the bias in a pass of its own. Its
// operator for oneDNN's linear layer has neither fault, but is only to be had by name, and has no derivative.
const std::optional<c10::OperatorHandle>& onednn_linear() {
  static const auto handle = c10::Dispatcher::singleton().findSchema({"mkldnn::_linear_pointwise", ""});
  return handle;
}

bool onednn_is_faster(const at::Tensor& weight) {
  // oneDNN compiles code for each new shape, which a small product does not repay.
  if (!weight.is_cpu() || weight.numel() < 1 << 16 || !onednn_linear()) return false;
  if (weight.scalar_type() == at::kBFloat16) return __builtin_cpu_supports("avx512bf16");
  return weight.scalar_type() == at::kFloat && __builtin_cpu_is("amd");
}

at::Tensor times_transpose(const at::Tensor& a, const at::Tensor& b, const c10::IValue& bias = {}) {
  const at::AutoDispatchBelowADInplaceOrView below_autograd;
  c10::Stack arguments{a, b, bias, "none", c10::List<std::optional<at::Scalar>>(), ""};
  onednn_linear()->callBoxed(arguments);
  return arguments[0].toTensor();
}

struct OnednnLinear : torch::autograd::Function<OnednnLinear> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& weight,
                            const std::optional<at::Tensor>& bias) {
    context->save_for_backward({x, weight});
    context->saved_data["has bias"] = bias.has_value();
    return times_transpose(x, weight, bias);
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& x = saved[0];
    const at::Tensor& grad = grads[0];
    // An explanation needs no gradient of the weights, which is a third of the work.
    if (!context->needs_input_grad(1)) return {times_transpose(grad, saved[1].t()), {}, {}};
    // In bf16 at::mm is oneDNN too, and it reads a transposed first factor without copying it.
    const bool bf16 = x.scalar_type() == at::kBFloat16;
    return {times_transpose(grad, saved[1].t()), bf16 ? at::mm(grad.t(), x) : times_transpose(grad.t(), x.t()),
            context->saved_data["has bias"].toBool() ? grad.sum(0) : at::Tensor()};
  }
};

}  // namespace

at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias, Kernels kernels) {
  const at::ScalarType type = weight.scalar_type();
  const auto own_bias = bias.defined() ? std::optional(bias.to(type)) : std::nullopt;
  if (kernels == Kernels::fused && onednn_is_faster(weight)) return OnednnLinear::apply(x.to(type), weight, own_bias);
  return at::linear(x.to(type), weight, own_bias);
}

at::Tensor aligned_linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
  const std::int64_t out = weight.size(0);
  const std::int64_t extra = (8 - out % 8) % 8;
  if (extra == 0) return linear(x, weight, bias, Kernels::plain);
  const at::Tensor longer = at::constant_pad_nd(weight, {0, 0, 0, extra});
  return linear(x, longer, at::constant_pad_nd(bias, {0, extra}), Kernels::plain).narrow(1, 0, out);
}

}  // namespace outspan
