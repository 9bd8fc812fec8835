#include "core/engine/training/optimizer.h"

#include <ATen/ATen.h>

#include <numbers>

namespace outspan {

double learning_rate(const TrainSettings& settings, std::int64_t update, std::int64_t total) {
  const std::int64_t rising = std::llround(settings.warmup * static_cast<double>(total));
  if (update < rising) return settings.lr * static_cast<double>(update + 1) / static_cast<double>(rising);
  const double gone = static_cast<double>(update - rising) / static_cast<double>(total - rising);
  if (settings.decay == Decay::linear) return settings.lr * (1 - gone);
  if (settings.decay == Decay::cosine) return settings.lr * (1 + std::cos(std::numbers::pi * gone)) / 2;
  return settings.lr;
}

void clip_gradient(const Weights& gradient, double norm) {
  std::vector<at::Tensor> parts;
  for (const auto& [name, part] : gradient) parts.push_back(part);
  const at::Tensor length = at::stack(at::_foreach_norm(parts)).norm();
  at::_foreach_mul_(parts, (norm / (length + 1e-6)).clamp_max(1));
}

AdamW::AdamW(const Weights& weights) {
  for (const auto& [name, weight] : weights) {
    means[name] = at::zeros_like(weight);
    squares[name] = at::zeros_like(weight);
    steps[name] = at::zeros({}, weight.options().dtype(at::kFloat));
  }
}

void AdamW::step(const Weights& weights, const Weights& gradient, double rate, double weight_decay) {
  for (const bool matrices : {true, false}) {
    const auto group = [&](const Weights& tensors) {
      std::vector<at::Tensor> list;
      for (const auto& [name, part] : gradient) {
        if ((part.dim() > 1) == matrices) list.push_back(tensors.at(name));
      }
      return list;
    };
    at::_foreach_add_(group(steps), 1);
    at::_fused_adamw_(group(weights), group(gradient), group(means), group(squares), {}, group(steps), rate,
                      /*beta1=*/0.9, /*beta2=*/0.999, matrices ? weight_decay : 0, /*eps=*/1e-6, /*amsgrad=*/false,
                      /*maximize=*/false);
  }
}

}  // namespace outspan
