#include "core/engine/gradients.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

namespace outspan {

PieceGradients piece_gradients(const EncoderConfig& config, const Weights& working, const Packed& piece,
                               const Objective& objective, const Pass& pass, const at::Tensor& factors) {
  const Encoded encoded{config, working, piece, pass, encode(config, working, piece, pass)};
  Losses losses;
  at::Tensor total;
  std::int64_t factor = 0;
  for (const Loss* loss : objective) {
    const at::Tensor share = loss->sum(encoded) / factors[factor++];
    losses[loss->metric] = share.detach();
    total = total.defined() ? total + share : share;
  }
  return {losses, gradient_of(total * factors[factor], working)};
}

Weights as_leaves(const Weights& weights) {
  Weights leaves;
  for (const auto& [name, weight] : weights) leaves[name] = weight.detach().requires_grad_();
  return leaves;
}

Weights gradient_of(const at::Tensor& loss, const Weights& weights, bool keep_graph) {
  const auto grads = torch::autograd::grad({loss}, tensors_of(weights), {}, keep_graph, keep_graph,
                                           /*allow_unused=*/true);
  Weights gradient;
  auto grad = grads.begin();
  for (const auto& [name, weight] : weights) {
    if (grad->defined()) gradient[name] = *grad;
    ++grad;
  }
  return gradient;
}

}  // namespace outspan
