#include "core/engine/encoders/quantized.h"

#include <ATen/ATen.h>

#include "core/engine/encoders/encoder.h"
#include "core/engine/kernels/int8_linear.h"
#include "core/engine/kernels/linear.h"

namespace outspan {

Weights input_centres(const EncoderConfig& config, const Weights& weights) {
  const int length = static_cast<int>(std::min<std::int64_t>(48, config.positions));
  Sequence sample{.ids = std::vector<TokenId>(length), .second_at = length / 4};
  Random random(0, "centres");
  for (TokenId& id : sample.ids) id = static_cast<TokenId>(random.below(weights.at("words").size(0)));

  const at::NoGradGuard no_gradients;
  Weights inputs;
  encode(config, weights, pack({&sample, 1}, at::kCPU), {.inputs = &inputs});
  // A mean would follow the few tokens on which attention rests, whose inputs can be huge.
  for (auto& [name, input] : inputs) input = std::get<0>(input.t().contiguous().median(1));
  return inputs;
}

Weights quantized(const Weights& weights, const Weights& centres) {
  const at::NoGradGuard no_gradients;
  Weights result = weights;
  for (const auto& [name, weight] : weights) {
    if (!name.starts_with("layer.") || weight.dim() != 2) continue;
    const std::string layer = name.substr(0, name.rfind('.'));
    const Int8Matrix matrix = to_int8(weight);
    result[name] = matrix.packed;
    result[layer + ".steps"] = matrix.steps;
    result[layer + ".sums"] = matrix.sums;
    const auto centre = centres.find(layer);
    if (centre == centres.end()) continue;
    result[layer + ".centre"] = centre->second;
    at::Tensor& bias = result[layer + ".bias"];
    bias = linear(centre->second.unsqueeze(0), weight, bias, Kernels::fused).squeeze(0);
  }
  return result;
}

}  // namespace outspan
