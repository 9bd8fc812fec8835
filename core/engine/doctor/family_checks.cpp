#include <ATen/ATen.h>

#include "core/engine/doctor/checks.h"

namespace outspan {
namespace {

// One set of keys serves every family, since each reads only its own. They turn on every part that a family can have.
Json config_changes(const Family& family) {
  constexpr Specimen::Size size = Specimen::small;
  return {{"model_type", family.model_type},
          {"hidden_size", size.width},
          {"intermediate_size", size.inner_width},
          {"num_hidden_layers", size.layers},
          {"num_attention_heads", size.width / Specimen::head_width},
          {"embedding_size", size.width / 2},
          {"pad_token_id", 0},
          {"type_vocab_size", 2},
          {"local_attention", 32},
          {"relative_attention", true},
          {"pos_att_type", "p2c|c2p"},
          {"position_buckets", 32},
          {"conv_kernel_size", 3}};
}

}  // namespace

void check_family(const Patient& patient, const Family& family, Findings& findings) {
  Model model = Specimen(Specimen::small, config_changes(family)).model();
  add_head(model, Part::mlm_head, 0);
  const Batch unmasked = windows_of(random_questions(4, 20, 100), model);
  Batch batch = unmasked;
  mask_tokens(batch, 0.15, Masking::bert, model.tokenizer, Random(0, "masks"));
  const Objective both = {&span_loss, &masked_lm_loss};
  Network plain = plain_network(model.config);
  const Weights wanted = LossAndGradient(plain, model.weights, batch, {}, 0, {}, both).gradient;
  const Weights wanted_logits{{"logits", plain.logits(model.weights, unmasked)}};

  const Weights weights = moved_to(model.weights, patient.device.place);
  for (const Device& device : patient.precisions) {
    Network network = scaled({model.config, device});
    const auto gradient_on = [&](const Batch& windows) {
      return LossAndGradient(network, weights, windows, {}, 0, findings.reporter, both).gradient;
    };
    // The graph is recorded on the windows in another order, so that nothing of that batch may stay in it.
    if (network.graphs) gradient_on({batch.rbegin(), batch.rend()});
    const Weights found = gradient_on(batch);
    const double limit = tolerance_of(device);
    findings.measure(precision_name(device.precision) + " gradient", relative_error(found, wanted), limit);
    const Weights logits{{"logits", network.logits(in_precision(weights, device.precision), unmasked)}};
    findings.measure("logits", relative_error(logits, wanted_logits), limit / 4);
  }
}

}  // namespace outspan
