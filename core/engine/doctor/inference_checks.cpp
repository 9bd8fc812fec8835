#include <ATen/ATen.h>

#include "core/engine/doctor/checks.h"
#include "core/engine/inference/predictor.h"
#include "core/engine/translation/search.h"

namespace outspan {
namespace {

std::size_t count_other_answers(const Predictions& found, const Predictions& wanted, bool rounded) {
  std::size_t others = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (rounded && is_close_call(wanted[i])) continue;
    if (found.at(i).candidates.at(0).span != wanted[i].candidates.at(0).span) ++others;
  }
  return others;
}

}  // namespace

void check_prediction(const Patient& patient, Findings& findings) {
  const Model model = load_model(patient.specimen.folder());
  const Dataset& dataset = patient.data[0];
  const Windows windows(dataset, model.tokenizer, {}, Windows::Use::prediction);
  const Batch batch = windows_of(dataset, model);
  Network plain = plain_network(model.config);
  const Weights wanted_logits{{"logits", plain.logits(model.weights, batch)}};
  const Predictions wanted = answer_questions(plain, model.weights, dataset, windows, {}, {});

  const Weights weights = moved_to(model.weights, patient.device.place);
  const auto compare = [&](const std::string& name, const Device& device, const Weights& working, Quantize quantize,
                           double limit) {
    Network network(model.config, device);
    const Predictions found =
        answer_questions(network, weights, dataset, windows, {.quantize = quantize}, findings.reporter);
    findings.measure(name + " logits", relative_error({{"logits", network.logits(working, batch)}}, wanted_logits),
                     limit);
    const std::size_t others =
        count_other_answers(found, wanted, quantize == Quantize::int8 || device.precision != at::kFloat);
    findings.require(others == 0, strf("{} of {} answers differ", others, wanted.size()));
  };
  for (const Device& device : patient.precisions) {
    compare(precision_name(device.precision), device, in_precision(weights, device.precision), Quantize::none,
            tolerance_of(device) / 4);
  }
  if (predicts_in_int8(patient.device, Quantize::int8)) {
    compare("int8", patient.device, quantized(weights, input_centres(model.config, weights)), Quantize::int8, 0.05);
  }
}

void check_translation(const Patient& patient, Findings& findings) {
  using Family = translation::Network::Family;
  constexpr int beams = 3;
  const std::vector<translation::Tokens> sources = {{5, 80, 9, 300, 41, 7, 1}, {6, 1}, {700, 12, 12, 1}};
  for (const auto& [family, name] : {std::pair(Family::marian, "Marian"), std::pair(Family::t5, "T5")}) {
    const translation::Network plain = random_translator(family, at::kCPU);
    const auto found = translation::beam_search(random_translator(family, patient.device.place), sources, beams);
    double error = 0;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      // Alone, a sentence has no padding.
      const translation::Hypothesis wanted = translation::beam_search(plain, {sources[i]}, beams).at(0).at(0);
      findings.require(found.at(i).at(0).tokens == wanted.tokens,
                       strf("{} translates sentence {} otherwise", name, i + 1));
      error += std::abs(found[i][0].score - wanted.score);
    }
    findings.measure(strf("{} scores", name), error, 1e-3);
  }
}

}  // namespace outspan
