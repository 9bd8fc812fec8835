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
  const std::vector<at::Tensor> parts = tensors_of(gradient);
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

void AdamW::update(const Weights& weights, const Weights& gradient, double rate, double weight_decay,
                   const std::optional<at::Tensor>& skip) {
  for (const bool matrices : {true, false}) {
    const auto group = [&](const Weights& tensors) {
      std::vector<at::Tensor> list;
      for (const auto& [name, part] : gradient) {
        if ((part.dim() > 1) == matrices) list.push_back(tensors.at(name));
      }
      return list;
    };
    if (group(steps).empty()) continue;
    at::_foreach_add_(group(steps), 1);
    if (skip) at::_foreach_add_(group(steps), -*skip);
    at::_fused_adamw_(group(weights), group(gradient), group(means), group(squares), {}, group(steps), rate,
                      /*beta1=*/0.9, /*beta2=*/0.999, matrices ? weight_decay : 0, /*eps=*/1e-6, /*amsgrad=*/false,
                      /*maximize=*/false, /*grad_scale=*/{}, skip);
  }
}

// A few-shot run has few updates to lose, so the scale starts below where overflow is likely.
LossScaler::LossScaler(at::Device place)
    : scale(at::full({}, 1024, at::device(place).dtype(at::kFloat))),
      good_updates(at::zeros({}, at::device(place).dtype(at::kInt))) {}

at::Tensor LossScaler::adapt_to(const Weights& gradient) {
  at::Tensor overflowed = at::zeros_like(scale);
  at::_amp_foreach_non_finite_check_and_unscale_(tensors_of(gradient), overflowed, at::ones_like(scale));
  at::_amp_update_scale_(scale, good_updates, overflowed, 2, 0.5, /*growth_interval=*/500);
  return overflowed;
}

}  // namespace outspan
