#include "core/engine/kernels/int8_linear.h"

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/panel_linear.h"
#include "core/engine/kernels/row_rounding.h"

namespace outspan {
namespace {

// LibTorch has no header for oneDNN's operators.
at::Tensor call_onednn(const char* name, c10::Stack arguments) {
  const at::AutoDispatchBelowADInplaceOrView below_autograd;
  c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(arguments);
  return arguments[0].toTensor();
}

OUTSPAN_KERNEL void restore_row(float* __restrict row, RowScale scale, const float* __restrict sums,
                                const float* __restrict bias, std::int64_t width) {
  across(width, [&](std::int64_t i, int) { row[i] = row[i] * scale.step + scale.least * sums[i] + bias[i]; });
}

void for_each_row(std::int64_t rows, const std::function<void(std::int64_t)>& work) {
  constexpr std::int64_t share = 32;
  run_tasks((rows + share - 1) / share, [&](std::int64_t task) {
    for (std::int64_t row = task * share; row < std::min(rows, (task + 1) * share); ++row) work(row);
  });
}

}  // namespace

Int8Matrix to_int8(const at::Tensor& weight) {
  // Without VNNI a processor adds pairs of products in 16 bits, which weights of 8 bits would overflow.
  const int largest = __builtin_cpu_supports("avx512vnni") ? 127 : 63;
  const at::Tensor steps = weight.abs().amax(1).clamp_min(1e-30) / largest;
  const at::Tensor units = (weight / steps.unsqueeze(1)).round_();
  const at::Tensor bytes = units.to(at::kChar);
  return {panels_are_faster(bytes) ? in_panels(bytes) : call_onednn("onednn::qlinear_prepack", {bytes, c10::IValue()}),
          steps, units.sum(1) * steps};
}

at::Tensor int8_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias) {
  if (is_in_panels(weight.packed)) return panel_linear(x, weight, bias);
  const at::Tensor input = x.contiguous();
  const std::int64_t rows = x.size(0);
  const std::int64_t in = x.size(1);
  const std::int64_t out = bias.size(0);
  const at::Tensor bytes = at::empty({rows, in}, at::kByte);
  std::vector<RowScale> scales(rows);
  for_each_row(rows, [&, from = input.data_ptr<float>(), to = bytes.data_ptr<std::uint8_t>()](std::int64_t row) {
    scales[row] = vectorised<round_row>(from + row * in, to + row * in, in);
  });
  at::Tensor result =
      call_onednn("onednn::qlinear_pointwise",
                  {bytes, /*x_scale=*/1.0, /*x_zero_point=*/0, weight.packed, weight.steps, at::zeros({out}, at::kLong),
                   /*bias=*/c10::IValue(), 1.0, 0, at::kFloat, "none", c10::List<std::optional<at::Scalar>>(), ""});
  for_each_row(rows, [&, to = result.data_ptr<float>()](std::int64_t row) {
    vectorised<restore_row>(to + row * out, scales[row], weight.sums.data_ptr<float>(), bias.data_ptr<float>(), out);
  });
  return result;
}

}  // namespace outspan
