#include "core/engine/kernels/rotation.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Writes each part straight to its place. Autograd's own rolling and joining takes a card twice as many passes.
struct Turn : torch::autograd::Function<Turn> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& qkv, const at::Tensor& cosines,
                            const at::Tensor& signed_sines, double direction) {
    context->save_for_backward({cosines, signed_sines});
    context->saved_data["direction"] = direction;
    const at::Tensor result = at::empty(qkv.sizes(), qkv.options());
    const auto halves = [](const at::Tensor& x) { return x.slice(1, 0, 2).chunk(2, -1); };
    const auto given = halves(qkv), scaled = halves(qkv.slice(1, 0, 2) * cosines), sines = halves(signed_sines);
    std::vector<at::Tensor> turned = halves(result);
    for (const int half : {0, 1}) at::addcmul_out(turned[half], scaled[half], given[1 - half], sines[half], direction);
    result.select(1, 2).copy_(qkv.select(1, 2));
    return result;
  }

  // The gradient turns the other way, which can be differentiated again.
  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list saved = context->get_saved_variables();
    return {apply(grads[0], saved[0], saved[1], -context->saved_data["direction"].toDouble()), {}, {}, {}};
  }
};

}  // namespace

at::Tensor rotated(const at::Tensor& qkv, const Rotation& rotation) {
  return Turn::apply(qkv, rotation.cosines, rotation.signed_sines, 1.0);
}

}  // namespace outspan
