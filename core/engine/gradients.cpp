#include "core/engine/gradients.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

namespace outspan {

PieceGradients piece_gradients(const EncoderConfig& config, const Weights& working, const Packed& piece,
                               Objective objective, const Pass& pass, const at::Tensor& factors) {
  const at::Tensor hidden = encode(config, working, piece, pass);
  at::Tensor loss;
  const auto add = [&](const at::Tensor& share) {
    loss = loss.defined() ? loss + share : share;
    return share.detach();
  };
  Losses losses;
  if (objective.qa) losses.qa = add(span_loss_sum(span_logits(working, hidden, pass), piece) / factors[0]);
  if (objective.mlm) losses.mlm = add(mlm_loss_sum(config, working, hidden, piece, pass) / factors[1]);
  return {losses, gradient_of(loss * factors[2], working)};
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
