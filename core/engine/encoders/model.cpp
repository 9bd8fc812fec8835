#include "core/engine/encoders/model.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include "core/base/random.h"
#include "core/model/hub/hub.h"

namespace outspan {
namespace {

constexpr Part all_parts[] = {Part::encoder, Part::qa_head, Part::mlm_head};

// The names that a tensor may be stored under, as Transformers has saved it over the years.
Names spellings(const std::string& name, const EncoderConfig& config) {
  Names names = {name};
  const auto respell = [&](const std::string& from, const std::string& to) {
    for (std::string spelling : Names(names)) {
      const std::size_t at = spelling.find(from);
      if (at != std::string::npos) names.push_back(spelling.replace(at, from.size(), to));
    }
  };
  respell(encoder_prefix(config), "");
  respell("LayerNorm.weight", "LayerNorm.gamma");
  respell("LayerNorm.bias", "LayerNorm.beta");
  respell("predictions.bias", "predictions.decoder.bias");
  if (config.tied && name.ends_with("word_embeddings.weight")) {
    names.insert(names.end(), {"vocab_projector.weight", "cls.predictions.decoder.weight"});
  }
  return names;
}

// Undefined if the file lacks it.
at::Tensor find_tensor(const NamedTensors& stored, const std::string& name, const EncoderConfig& config) {
  for (const std::string& spelling : spellings(name, config)) {
    if (const auto found = stored.find(spelling); found != stored.end()) return found->second;
  }
  return {};
}

void take_part(const NamedTensors& stored, Part part, const Path& file, Model& model) {
  const std::vector<Slot> slots = slots_of(model.config, part);
  if (part != Part::encoder && !find_tensor(stored, slots[0].stored[0], model.config).defined()) return;
  for (const Slot& slot : slots) {
    std::vector<at::Tensor> stack;
    for (const std::string& name : slot.stored) {
      const at::Tensor tensor = find_tensor(stored, name, model.config);
      const auto refuse = [&](const std::string& problem) {
        throw InputError(strf("In {}, '{}' {}; download or save the model again.", file.string(), name, problem));
      };
      if (!tensor.defined()) refuse("is missing");
      if (tensor.sizes() != slot.shape) {
        refuse(strf("has the shape {} where config.json implies {}", c10::str(tensor.sizes()),
                    c10::str(at::IntArrayRef(slot.shape))));
      }
      stack.push_back(tensor.to(at::kFloat));
      if (!tensor.is_floating_point() || !std::isfinite(stack.back().sum().item<float>())) {
        refuse("does not hold finite real numbers");
      }
    }
    model.weights[slot.name] = stack.size() == 1 ? stack[0] : at::cat(stack);
  }
}

bool same_vocabulary(const Model& a, const Model& b) {
  if (a.config.vocabulary != b.config.vocabulary || a.tokenizer.size() != b.tokenizer.size()) return false;
  for (TokenId id = 0; std::cmp_less(id, a.tokenizer.size()); ++id) {
    if (a.tokenizer.piece(id) != b.tokenizer.piece(id)) return false;
  }
  return true;
}

bool same_shape(const EncoderConfig& a, const EncoderConfig& b) {
  const auto shape = [](const EncoderConfig& c) {
    return std::tuple(c.architecture, c.positions, c.token_types, c.width, c.inner_width, c.layers, c.heads, c.tied);
  };
  return shape(a) == shape(b);
}

}  // namespace

bool Model::has(Part part) const {
  return weights.contains(slots_of(config, part)[0].name);
}

Model load_model(const std::string& name, const Reporter& reporter) {
  const Path folder = model_folder(name, ModelFiles::whole, reporter);
  const Path file = folder / "model.safetensors";
  for (const Path& needed : {folder / "config.json", file}) {
    if (fs::exists(needed)) continue;
    throw InputError(
        strf("{} has no {}; name a folder that Outspan or Transformers' save_pretrained wrote, or a Hub "
             "model.",
             folder.string(), needed.filename().string()));
  }
  Model model{name, folder, read_config(folder / "config.json"), Tokenizer::load(folder)};
  if (std::cmp_greater(model.tokenizer.size(), model.config.vocabulary)) {
    throw InputError(strf("The tokenizer in {} has {} tokens but the model only {}; use the model's own tokenizer.",
                          folder.string(), model.tokenizer.size(), model.config.vocabulary));
  }
  const NamedTensors stored = read_safetensors(file);
  for (const Part part : all_parts) take_part(stored, part, file, model);
  EncoderConfig deeper = model.config;
  ++deeper.layers;
  if (find_tensor(stored, slots_of(deeper, Part::encoder).back().stored[0], deeper).defined()) {
    throw InputError(
        strf("{} has more layers than config.json says; download or save the model again.", file.string()));
  }
  return model;
}

void save_model(const Model& model, const Weights& weights, const Path& folder) {
  NamedTensors stored;
  for (const Part part : all_parts) {
    if (!model.has(part)) continue;
    for (const Slot& slot : slots_of(model.config, part)) {
      const std::vector<at::Tensor> stack = weights.at(slot.name).chunk(std::ssize(slot.stored));
      for (std::size_t i = 0; i < stack.size(); ++i) stored[slot.stored[i]] = stack[i];
    }
  }
  write_safetensors(folder / "model.safetensors", stored);
  for (const char* name :
       {"tokenizer.json", "tokenizer_config.json", "vocab.txt", "special_tokens_map.json", "added_tokens.json"}) {
    if (fs::exists(model.folder / name)) write_file(folder / name, read_file(model.folder / name));
  }
  write_config(folder / "config.json", model.config, model.has(Part::qa_head) ? Part::qa_head : Part::mlm_head);
}

void add_head(Model& model, Part head, std::uint64_t seed) {
  for (const Slot& slot : slots_of(model.config, head)) {
    at::Tensor weight = at::zeros(slot.shape);
    if (slot.shape.size() == 2) weight.normal_(0, 0.02, at::detail::createCPUGenerator(Random(seed, slot.name).next()));
    if (slot.name.ends_with("norm.weight")) weight.fill_(1);
    model.weights[slot.name] = weight;
  }
}

void remove_head(Model& model, Part head) {
  for (const Slot& slot : slots_of(model.config, head)) model.weights.erase(slot.name);
}

void borrow_mlm_head(Model& model, const Model& lender) {
  if (!lender.has(Part::mlm_head)) {
    throw InputError(strf("{} has no masked-LM head to lend; name a pretrained base model as mlm_head.", lender.name));
  }
  if (lender.config.width != model.config.width || !same_vocabulary(model, lender)) {
    throw InputError(
        strf("The masked-LM head of {} does not fit {}; name a model of the same width and vocabulary as "
             "mlm_head.",
             lender.name, model.name));
  }
  model.config.tied = lender.config.tied;
  for (const Slot& slot : slots_of(lender.config, Part::mlm_head))
    model.weights[slot.name] = lender.weights.at(slot.name);
}

Model average_models(const Names& names, const Reporter& reporter) {
  if (names.empty()) throw InputError("There are no models to average; name at least one.");
  Model mean = load_model(names[0], reporter);
  for (std::size_t i = 1; i < names.size(); ++i) {
    reporter.progress({"Averaging weights", static_cast<std::int64_t>(i), std::ssize(names)});
    const Model next = load_model(names[i], reporter);
    if (!same_shape(mean.config, next.config) || !same_vocabulary(mean, next)) {
      throw InputError(
          strf("{} and {} differ in shape or vocabulary; average models that were trained from one base, "
               "or let them vote.",
               mean.name, next.name));
    }
    std::erase_if(mean.weights, [&](const auto& weight) { return !next.weights.contains(weight.first); });
    for (const auto& [name, sum] : mean.weights) sum.add_(next.weights.at(name));
  }
  for (const auto& [name, sum] : mean.weights) sum.div_(std::ssize(names));
  return mean;
}

Weights moved_to(const Weights& weights, at::Device place) {
  Weights moved;
  for (const auto& [name, weight] : weights) moved[name] = weight.to(place);
  return moved;
}

std::vector<at::Tensor> tensors_of(const Weights& weights) {
  std::vector<at::Tensor> tensors;
  for (const auto& [name, weight] : weights) tensors.push_back(weight);
  return tensors;
}

}  // namespace outspan
