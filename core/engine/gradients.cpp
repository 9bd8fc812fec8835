#include "core/engine/gradients.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>
#include "core/engine/depth.h"

namespace outspan {

PieceGradients piece_gradients(const EncoderConfig& config, const Weights& working, const Packed& piece,
                               const Objective& objective, const Pass& pass, const at::Tensor& factors) {
  // The backward pass then stops above the frozen layers.
  Weights used = working;
  Weights trained;
  for (auto& [name, weight] : used) {
    if (depth_of(name, config) > pass.frozen_depth) {
      trained[name] = weight;
    } else {
      weight = weight.detach();
    }
  }
  const Encoded encoded{config, used, piece, pass, encode(config, used, piece, pass)};
  Losses losses;
  at::Tensor total;
  std::int64_t factor = 0;
  for (const Loss* loss : objective) {
    const at::Tensor share = loss->sum(encoded) / factors[factor++];
    losses[loss->metric] = share.detach();
    total = total.defined() ? total + share : share;
  }
  return {losses, gradient_of(total * factors[factor], trained)};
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
