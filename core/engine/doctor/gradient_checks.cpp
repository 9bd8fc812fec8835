#include <ATen/ATen.h>

#include "core/engine/doctor/checks.h"
#include "core/engine/memory.h"

namespace outspan {
namespace {

double distance(const Weights& a, const Weights& b) {
  return length_of(plus(a, b, -1));
}

void check_masks(const Patient& patient, const std::string& kind, const DropoutRates& rates, Findings& findings) {
  const Model model = load_model(patient.specimen.folder());
  const Batch batch = windows_of(random_questions(8, 20, 100), model);
  const Device& device = patient.device;
  Network plain = plain_network(model.config);
  Network network = scaled({model.config, device});
  const Weights weights = moved_to(model.weights, device.place);
  const auto gradient_at = [&](const Weights& at, std::uint64_t seed) {
    return LossAndGradient(network, at, batch, rates, seed, findings.reporter);
  };
  const Weights first = gradient_at(weights, 1).gradient;
  const Weights plain_first = LossAndGradient(plain, model.weights, batch, rates, 1, {}).gradient;
  if (device.place.is_cpu())
    findings.measure(kind + " gradient", relative_error(first, plain_first), tolerance_of(device));

  // A GPU's masks are its own, so they are judged by how far two seeds' gradients lie apart.
  const double spread = distance(first, gradient_at(weights, 2).gradient);
  const double plain_spread =
      distance(plain_first, LossAndGradient(plain, model.weights, batch, rates, 2, {}).gradient);
  findings.measure(kind + " spread", std::abs(std::log(spread / plain_spread)), 0.5);
  findings.measure("repeat", distance(first, gradient_at(weights, 1).gradient) / spread, 0.1);

  // Only if the backward pass has the forward pass's masks does the loss rise by the gradient's own length.
  constexpr double rise = 0.2;
  const double reach = rise / std::pow(length_of(first), 2);
  const double risen =
      gradient_at(plus(weights, first, reach), 1).loss - gradient_at(plus(weights, first, -reach), 1).loss;
  findings.measure("gradient_at", std::abs(risen / (2 * rise) - 1), 0.02);
}

}  // namespace

void check_dropout(const Patient& patient, Findings& findings) {
  check_masks(patient, "hidden", {.hidden = 0.3}, findings);
  check_masks(patient, "attention", {.attention = 0.5}, findings);
}

void check_second_order_dropout(const Patient& patient, Findings& findings) {
  const Model model = load_model(patient.specimen.folder());
  const Batch batch = windows_of(random_questions(4, 20, 100), model);
  Network network = Network(model.config, patient.device).twice_differentiable();
  const Weights weights = moved_to(model.weights, patient.device.place);
  const DropoutRates rates{.hidden = 0.3, .attention = 0.3};
  const auto gradient_at = [&](const Weights& at) {
    return LossAndGradient(network, at, batch, rates, 1, findings.reporter).gradient;
  };
  // The Hessian times a direction is how the gradient changes along it, if both passes draw the same masks.
  const Weights direction = gradient_at(weights);
  const double reach = 0.2 / length_of(direction);
  const Weights change =
      plus(gradient_at(plus(weights, direction, reach / 2)), gradient_at(plus(weights, direction, -reach / 2)), -1);
  const Weights product = network.hessian_times(weights, batch, {network.kernels, rates, 1}, direction);
  findings.measure("Hessian against differences", length_of(plus(change, product, -reach)) / length_of(change), 0.15);
}

void check_full_device(const Patient& patient, Findings& findings) {
  const Device& device = patient.device;
  const Model model = load_model(patient.specimen.folder());
  // A GPU hands out its memory in blocks of up to 20 MB, so its batch must be many times that.
  const Batch batch = windows_of(random_questions(device.place.is_cpu() ? 12 : 64, 100, 120), model);
  const Weights weights = moved_to(model.weights, device.place);
  Network plain = plain_network(model.config);
  const Weights wanted = LossAndGradient(plain, model.weights, batch, {}, 0, {}).gradient;

  Network whole = scaled({model.config, device});
  whole.graphs.reset();
  const auto run_whole = [&] { return LossAndGradient(whole, weights, batch, {}, 0, findings.reporter); };
  run_whole();  // libraries take their working memory at the first use
  const std::int64_t needed = peak_memory_of(device.place, run_whole);

  Network network = scaled({model.config, device});
  network.kernels = whole.kernels;
  network.checked = true;
  Weights found;
  {
    const MemoryLimit limit(device.place, needed * 3 / 4);
    found = LossAndGradient(network, weights, batch, {}, 0, {}).gradient;
  }
  findings.require(network.piece_tokens < whole.piece_tokens, "the device never became full");
  findings.note(strf("{} tokens ran in pieces of {}", count_tokens(batch), network.piece_tokens));
  findings.measure("gradient", relative_error(found, wanted), tolerance_of(device));
}

}  // namespace outspan
