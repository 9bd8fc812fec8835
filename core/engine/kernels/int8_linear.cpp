#include "core/engine/kernels/int8_linear.h"

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/products/product.h"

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

at::Tensor onednn_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias) {
  const std::int64_t out = bias.size(0);
  const ByteRows rows = rounded_to_bytes(x, x.size(1), weight.centre);
  at::Tensor result = call_onednn(
      "onednn::qlinear_pointwise",
      {rows.bytes, /*x_scale=*/1.0, /*x_zero_point=*/0, weight.packed, weight.steps, at::zeros({out}, at::kLong),
       /*bias=*/c10::IValue(), 1.0, 0, at::kFloat, "none", c10::List<std::optional<at::Scalar>>(), ""});
  run_ranges(x.size(0), 32, [&, to = result.data_ptr<float>()](std::int64_t first, std::int64_t end) {
    for (std::int64_t row = first; row < end; ++row) {
      vectorised<restore_row>(to + row * out, rows.scales[row], weight.sums.data_ptr<float>(), bias.data_ptr<float>(),
                              out);
    }
  });
  return result;
}

// Eight products with inputs up to 255 fit 16 bits if the positive weights among them add up to 128 at most, and the
// negative ones too. Rounding may add half a unit to each.
at::Tensor steps_for_short_sums(const at::Tensor& weight) {
  const at::Tensor padded = at::constant_pad_nd(weight, {0, -weight.size(1) & 15}).view({weight.size(0), -1, 4, 4});
  const auto of_eight = [](const at::Tensor& words) {
    const at::Tensor bytes = words.select(2, 0) + words.select(2, 1) + words.select(2, 2) + words.select(2, 3);
    return bytes.flatten(1).slice(1, 0, {}, 2) + bytes.flatten(1).slice(1, 1, {}, 2);
  };
  return (of_eight(padded.abs()) + of_eight(padded).abs()).amax(1) / 2 / 124;
}

}  // namespace

Int8Matrix to_int8(const at::Tensor& weight, bool for_onednn) {
  for_onednn |= !has_own_products(at::kChar);
  // Without VNNI, oneDNN adds pairs of products in 16 bits, which weights of 8 bits would overflow.
  const int largest = for_onednn && !instructions().avx512_vnni ? 63 : 127;
  const bool short_sums = !for_onednn && fastest_arithmetic(Element::int8)->short_sums;
  const at::Tensor steps =
      (short_sums ? steps_for_short_sums(weight) : weight.abs().amax(1) / largest).clamp_min(1e-30);
  const at::Tensor units = (weight / steps.unsqueeze(1)).round_();
  const at::Tensor bytes = units.to(at::kChar);
  return {for_onednn ? call_onednn("onednn::qlinear_prepack", {bytes, c10::IValue()})
                     : in_panels(bytes, *fastest_arithmetic(Element::int8), whole_scheme),
          steps, units.sum(1) * steps};
}

at::Tensor int8_linear(const at::Tensor& x, const Int8Matrix& weight, const at::Tensor& bias, bool gelu) {
  if (is_in_panels(weight.packed)) {
    const at::ScalarType type = instructions().avx512_bf16 ? at::kBFloat16 : at::kFloat;
    return times_panels(x, weight.packed, weight.steps.size(0), {type, bias, gelu, {}, weight.steps, weight.sums},
                        weight.centre);
  }
  const at::Tensor result = onednn_linear(x, weight, bias.defined() ? bias : at::zeros_like(weight.sums));
  return gelu ? at::gelu(result) : result;
}

}  // namespace outspan
