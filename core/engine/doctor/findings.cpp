#include <ATen/ATen.h>

#include "core/engine/doctor/checks.h"

namespace outspan {

Findings::Findings() : reporter{.warn = [this](const std::string& text) { require(false, text); }} {}

void Findings::measure(const std::string& what, double value, double limit) {
  const bool within = value <= limit;
  passed_ = passed_ && within;
  parts_.push_back(strf("{} {:.0e}{}", what, value, within ? "" : strf(" (LIMIT {:.0e})", limit)));
}

void Findings::require(bool holds, const std::string& otherwise) {
  if (holds) return;
  passed_ = false;
  parts_.push_back(otherwise);
}

std::string Findings::text() const {
  std::string text;
  for (const std::string& part : parts_) text += (text.empty() ? "" : "; ") + part;
  return text;
}

Patient::Patient(const Device& chosen) : device(chosen), precisions{chosen} {
  if (device.precision != at::kFloat) precisions.emplace_back(device).precision = at::kFloat;
  const Model model = specimen.model();
  save_model(model, model.weights, specimen.folder());
}

double tolerance_of(const Device& device) {
  return device.precision == at::kBFloat16 ? 0.1 : device.precision == at::kHalf ? 0.02 : 1e-3;
}

Network plain_network(const EncoderConfig& config) {
  Network network(config, Device{});
  network.kernels = Kernels::plain;
  return network;
}

Network scaled(Network network) {
  if (network.device.precision == at::kHalf) network.loss_scale = at::full({}, 256.0, at::device(network.device.place));
  return network;
}

LossAndGradient::LossAndGradient(Network& network, const Weights& weights, const Batch& batch,
                                 const DropoutRates& rates, std::uint64_t seed, const Reporter& reporter,
                                 const Objective& objective) {
  network.run(batch, reporter, [&] {
    gradient.clear();
    const Pass pass{network.kernels, rates, seed};
    loss = network.add_gradient(weights, batch, objective, pass, 1, gradient).at(span_loss.metric).item<double>();
  });
}

Batch windows_of(const Dataset& dataset, const Model& model) {
  const Windows windows(dataset, model.tokenizer, {}, Windows::Use::training);
  Batch batch;
  for (const Window& window : windows.all()) batch.push_back(sequence_of(windows, window));
  return batch;
}

double length_of(const Weights& weights) {
  return at::stack(at::_foreach_norm(tensors_of(weights))).norm().item<double>();
}

Weights plus(const Weights& a, const Weights& b, double scale) {
  Weights sum;
  for (const auto& [name, tensor] : a) sum[name] = tensor.add(b.at(name).to(tensor.device()), scale);
  return sum;
}

double relative_error(const Weights& found, const Weights& wanted) {
  const double least = length_of(wanted) / 100;
  std::vector<at::Tensor> errors;
  for (const auto& [name, difference] : plus(wanted, found, -1)) {
    errors.push_back(difference.norm() / wanted.at(name).norm().clamp_min(least));
  }
  return at::stack(errors).max().item<double>();
}

}  // namespace outspan
