#include "core/engine/encoders/model.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>

#include "core/base/random.h"
#include "core/model/hub/hub.h"
#include "core/model/weight_files.h"
#include "core/text/tokenizer_files.h"

namespace outspan {
namespace {

constexpr Part all_parts[] = {Part::encoder, Part::qa_head, Part::mlm_head};

// The tensors of a model's files.
struct Stored {
  NamedTensors tensors;
  std::string origin;

  // Undefined if the files lack it.
  at::Tensor find(const Slot& slot, const std::string& name, const EncoderConfig& config) const {
    for (const std::string& spelling : spellings(slot, name, config)) {
      if (const auto found = tensors.find(spelling); found != tensors.end()) return found->second;
    }
    return {};
  }

  bool holds(const Slot& slot, const EncoderConfig& config) const {
    return find(slot, slot.stored[0], config).defined();
  }

  at::Tensor take(const Slot& slot, const EncoderConfig& config) const {
    std::vector<at::Tensor> stack;
    for (const std::string& name : slot.stored) {
      const at::Tensor tensor = find(slot, name, config);
      const auto refuse = [&](const std::string& problem) {
        throw InputError(strf("In {}, '{}' {}; download or save the model again.", origin, name, problem));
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
    return stack.size() == 1 ? stack[0] : at::cat(stack);
  }
};

Stored read_stored(const Path& folder, Loading loading) {
  const std::vector<Path> files = weight_files(folder);
  Stored stored{{}, (files.size() == 1 ? files[0] : folder).string()};
  for (const Path& file : files) stored.tensors.merge(read_safetensors(file, loading));
  return stored;
}

at::Tensor new_weight(const Slot& slot, std::uint64_t seed) {
  at::Tensor weight = at::full(slot.shape, slot.name.ends_with("norm.weight") ? 1.0 : 0.0);
  if (slot.shape.size() < 2) return weight;
  return weight.normal_(0, slot.spread, at::detail::createCPUGenerator(Random(seed, slot.name).next()));
}

void take_part(const Stored& stored, Part part, Model& model) {
  const Slots slots = slots_of(model.config, part);
  if (part != Part::encoder && !stored.holds(slots[0], model.config)) return;
  if (part == Part::qa_head && model.config.classifies) return;
  for (const Slot& slot : slots) {
    const bool is_new = slot.optional && !stored.holds(slot, model.config);
    model.weights[slot.name] = is_new ? new_weight(slot, 0) : stored.take(slot, model.config);
  }
}

bool has_more_layers(const Stored& stored, EncoderConfig config) {
  const std::string next = strf("layer.{}.", config.layers++);
  return std::ranges::any_of(slots_of(config, Part::encoder), [&](const Slot& slot) {
    return slot.name.starts_with(next) && stored.holds(slot, config);
  });
}

bool same_vocabulary(const Model& a, const Model& b) {
  if (a.config.vocabulary != b.config.vocabulary || a.tokenizer.size() != b.tokenizer.size()) return false;
  for (TokenId id = 0; std::cmp_less(id, a.tokenizer.size()); ++id) {
    if (a.tokenizer.piece(id) != b.tokenizer.piece(id)) return false;
  }
  return true;
}

bool same_shape(const EncoderConfig& a, const EncoderConfig& b, Part part) {
  return std::ranges::equal(slots_of(a, part), slots_of(b, part), [](const Slot& one, const Slot& other) {
    return one.name == other.name && one.shape == other.shape;
  });
}

bool can_be_averaged(const Model& a, const Model& b) {
  const auto build = [](const EncoderConfig& config) { return std::tuple(config.family, config.heads, config.tied); };
  return build(a.config) == build(b.config) && same_shape(a.config, b.config, Part::encoder) && same_vocabulary(a, b);
}

}  // namespace

bool Model::has(Part part) const {
  return weights.contains(slots_of(config, part)[0].name);
}

Model load_model(const std::string& name, const Reporter& reporter, Loading loading) {
  const Path folder = model_folder(name, ModelFiles::whole, reporter);
  if (!fs::exists(folder / "config.json")) {
    throw InputError(strf(
        "{} has no config.json; name a folder that Outspan or Transformers' save_pretrained wrote, or a Hub model.",
        folder.string()));
  }
  Model model{name, folder, read_config(folder / "config.json"), Tokenizer::load(folder)};
  if (std::cmp_greater(model.tokenizer.size(), model.config.vocabulary)) {
    throw InputError(strf("The tokenizer in {} has {} tokens but the model only {}; use the model's own tokenizer.",
                          folder.string(), model.tokenizer.size(), model.config.vocabulary));
  }
  const Stored stored = read_stored(folder, loading);
  for (const Part part : all_parts) take_part(stored, part, model);
  if (has_more_layers(stored, model.config)) {
    throw InputError(
        strf("{} has more layers than config.json says; download or save the model again.", stored.origin));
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
      // Transformers shares nothing in an untied model, so it looks for both names.
      if (!model.config.tied && !slot.twin.empty()) stored[slot.twin] = stack[0];
    }
  }
  write_safetensors(folder / whole_weights, stored);
  for (const std::string& name : tokenizer_files()) {
    if (fs::exists(model.folder / name)) write_file(folder / name, read_file(model.folder / name));
  }
  write_config(folder / "config.json", model.config, model.has(Part::qa_head) ? Part::qa_head : Part::mlm_head);
}

void add_head(Model& model, Part head, std::uint64_t seed) {
  for (const Slot& slot : slots_of(model.config, head)) model.weights[slot.name] = new_weight(slot, seed);
}

void remove_head(Model& model, Part head) {
  for (const Slot& slot : slots_of(model.config, head)) model.weights.erase(slot.name);
}

void borrow_mlm_head(Model& model, const Model& lender) {
  if (!lender.has(Part::mlm_head)) {
    throw InputError(strf("{} has no masked-LM head to lend; name a pretrained base model as mlm_head.", lender.name));
  }
  EncoderConfig borrowing = model.config;
  borrowing.tied = lender.config.tied;
  if (!same_shape(borrowing, lender.config, Part::mlm_head) || lender.config.width != borrowing.width ||
      !same_vocabulary(model, lender)) {
    throw InputError(
        strf("The masked-LM head of {} does not fit {}; name a model of the same width and vocabulary as "
             "mlm_head.",
             lender.name, model.name));
  }
  model.config = borrowing;
  for (const Slot& slot : slots_of(lender.config, Part::mlm_head))
    model.weights[slot.name] = lender.weights.at(slot.name);
}

Model average_models(const Names& names, const Reporter& reporter) {
  if (names.empty()) throw InputError("There are no models to average; name at least one.");
  Model mean = load_model(names[0], reporter);
  for (std::size_t i = 1; i < names.size(); ++i) {
    reporter.progress({"Averaging weights", static_cast<std::int64_t>(i), std::ssize(names)});
    const Model next = load_model(names[i], reporter);
    if (!can_be_averaged(mean, next)) {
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
