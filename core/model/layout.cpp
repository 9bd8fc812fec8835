#include "core/model/layout.h"

#include <algorithm>

namespace outspan {

Slot& Slots::add(const std::string& name, const std::string& stored, std::vector<std::int64_t> shape) {
  return emplace_back(Slot{name, {stored}, std::move(shape)});
}

void Slots::add_module(const std::string& name, const Names& stored, const std::vector<std::int64_t>& shape,
                       bool bias) {
  const auto add_each = [&](const char* ending, const std::vector<std::int64_t>& own_shape) {
    Slot& slot = emplace_back(Slot{name + ending, {}, own_shape});
    for (const std::string& module : stored) slot.stored.push_back(module + ending);
  };
  add_each(".weight", shape);
  if (bias) add_each(".bias", {shape[0]});
}

void Layout::add_decoder(const EncoderConfig& config, const std::string& module, const std::string& shared_bias) {
  if (config.tied) {
    std::ranges::find(encoder, "words", &Slot::name)->twin = module + ".weight";
  } else {
    mlm_head.add("mlm.decoder.weight", module + ".weight", {config.vocabulary, config.embedding_width});
  }
  Slot& bias = mlm_head.add("mlm.decoder.bias", module + ".bias", {config.vocabulary});
  bias.twin = shared_bias;
  // Of two names for one bias, a tied model is saved with the shared one. An untied one computes with the module's.
  if (config.tied && !shared_bias.empty()) std::swap(bias.twin, bias.stored[0]);
}

Slots slots_of(const EncoderConfig& config, Part part) {
  Layout layout;
  config.family->name_weights(config, layout);
  return std::move(part == Part::encoder ? layout.encoder : part == Part::qa_head ? layout.qa_head : layout.mlm_head);
}

Names spellings(const Slot& slot, const std::string& stored, const EncoderConfig& config) {
  Names names = {stored};
  const auto respell = [&](const std::string& from, const std::string& to) {
    for (std::string spelling : Names(names)) {
      const std::size_t at = spelling.find(from);
      if (at != std::string::npos) names.push_back(spelling.replace(at, from.size(), to));
    }
  };
  respell(config.family->prefix, "");
  respell("LayerNorm.weight", "LayerNorm.gamma");
  respell("LayerNorm.bias", "LayerNorm.beta");
  if (!slot.twin.empty()) names.push_back(slot.twin);
  return names;
}

ParameterCount count_parameters(const EncoderConfig& config) {
  ParameterCount count;
  for (const Slot& slot : slots_of(config, Part::encoder)) {
    std::int64_t numbers = std::ssize(slot.stored);
    for (const std::int64_t size : slot.shape) numbers *= size;
    count.total += numbers;
    if (slot.name.starts_with("layer.")) count.in_layers += numbers;
  }
  return count;
}

}  // namespace outspan
