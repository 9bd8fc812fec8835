#include "core/engine/kernels/cpu_rotation.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct Turn {
  Numbers from, to;
  const float *cosines, *signed_sines;
  std::int64_t heads, width;
};

OUTSPAN_KERNEL void turn_pairs(float* __restrict first, float* __restrict second, const float* __restrict cosines,
                               const float* __restrict sines, std::int64_t count) {
  across(count, [&](std::int64_t i, int) OUTSPAN_INLINED {
    const float turned = first[i] * cosines[i] - second[i] * sines[i];
    second[i] = second[i] * cosines[i] + first[i] * sines[i];
    first[i] = turned;
  });
}

OUTSPAN_KERNEL void turn_tokens(const Turn it, std::int64_t first, std::int64_t end) {
  const std::int64_t half = it.width / 2;
  const std::int64_t size = 3 * it.heads * it.width;
  std::vector<float> values(size);
  for (std::int64_t token = first; token < end; ++token) {
    it.from.read(token * size, size, values.data());
    for (std::int64_t head = 0; head < 2 * it.heads; ++head) {  // the queries' and the keys'
      float* const own = &values[head * it.width];
      turn_pairs(own, own + half, it.cosines + token * it.width, it.signed_sines + token * it.width + half, half);
    }
    it.to.write(token * size, size, values.data());
  }
}

struct CpuRotation : torch::autograd::Function<CpuRotation> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& qkv, const at::Tensor& cosines,
                            const at::Tensor& signed_sines) {
    context->save_for_backward({cosines, signed_sines});
    at::Tensor result = at::empty_like(qkv);
    const Turn turn{numbers_of(qkv), numbers_of(result), cosines.data_ptr<float>(), signed_sines.data_ptr<float>(),
                    qkv.size(2),     qkv.size(3)};
    run_ranges(qkv.size(0), 32,
               [&](std::int64_t first, std::int64_t end) { vectorised<turn_tokens>(turn, first, end); });
    return result;
  }

  // The gradient turns back by the same angle.
  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list tables = context->get_saved_variables();
    return {cpu_rotation(grads[0].contiguous(), tables[0], -tables[1]), {}, {}};
  }
};

}  // namespace

at::Tensor cpu_rotation(const at::Tensor& qkv, const at::Tensor& cosines, const at::Tensor& signed_sines) {
  return CpuRotation::apply(qkv, cosines, signed_sines);
}

}  // namespace outspan
