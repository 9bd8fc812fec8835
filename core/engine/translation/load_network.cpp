#include <ATen/ATen.h>

#include <cmath>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/engine/safetensors.h"
#include "core/engine/translation/network.h"

namespace outspan::translation {
namespace {

using at::Tensor;

// A model folder's settings and tensors, each checked as it is taken.
class Checkpoint {
 public:
  Checkpoint(const Path& folder, at::Device device)
      : folder_(folder),
        device_(device),
        config_(read_json(folder / "config.json")),
        tensors_(read_safetensors(folder / "model.safetensors")) {}

  const Json& config() const { return config_; }
  bool has(const std::string& name) const { return tensors_.contains(name); }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError(
        strf("The translator in {} cannot be used: {}; name a whole Marian or T5 model.", folder_.string(), problem));
  }

  std::int64_t number(const std::string& key, std::int64_t least = 1, std::int64_t most = 1 << 24) const {
    const Json value = config_.value(key, Json());
    if (!value.is_number_integer() || value < least || value > most) refuse(strf("config.json has no valid '{}'", key));
    return value;
  }

  Tensor tensor(const std::string& name, at::IntArrayRef shape) const {
    if (!has(name)) refuse(strf("its weights lack '{}'", name));
    if (tensors_.at(name).sizes() != shape) refuse(strf("the shape of '{}' is not what config.json says", name));
    return tensors_.at(name).to(device_, at::kFloat);
  }

  // Only one of several names for the same tensor is stored.
  Tensor tied(const Names& names, at::IntArrayRef shape) const {
    const auto stored = std::ranges::find_if(names, [&](const std::string& name) { return has(name); });
    return tensor(stored == names.end() ? names.front() : *stored, shape);
  }

  Affine affine(const std::string& name, at::IntArrayRef shape) const {
    return {tensor(name + ".weight", shape), has(name + ".bias") ? tensor(name + ".bias", shape[0]) : Tensor()};
  }

  auto activation(const std::string& name) const -> Tensor (*)(const Tensor&) {
    if (name == "swish" || name == "silu") return at::silu;
    if (name == "relu") return at::relu;
    if (name == "gelu") return [](const Tensor& x) { return at::gelu(x); };
    if (name == "gelu_new") return [](const Tensor& x) { return at::gelu(x, "tanh"); };
    refuse(strf("its activation is '{}'", name));
  }

 private:
  Path folder_;
  at::Device device_;
  Json config_;
  NamedTensors tensors_;
};

Stack marian_stack(const Checkpoint& file, const std::string& side) {
  const std::int64_t width = file.number("d_model"), inner = file.number(side + "_ffn_dim");
  const auto attention = [&](const std::string& name) {
    const auto map = [&](const char* part) { return file.affine(name + part, {width, width}); };
    return AttentionBlock{map(".q_proj"), map(".k_proj"), map(".v_proj"), map(".out_proj"),
                          file.affine(name + "_layer_norm", width)};
  };
  Stack stack{.heads = file.number(side + "_attention_heads")};
  if (width % stack.heads != 0) file.refuse("its heads do not divide its width");
  for (std::int64_t i = 0; i < file.number(side + "_layers"); ++i) {
    const std::string layer = strf("model.{}.layers.{}.", side, i);
    stack.layers.push_back({attention(layer + "self_attn"),
                            side == "decoder" ? attention(layer + "encoder_attn") : AttentionBlock{},
                            {.in = file.affine(layer + "fc1", {inner, width}),
                             .out = file.affine(layer + "fc2", {width, inner}),
                             .norm = file.affine(layer + "final_layer_norm", width)}});
  }
  return stack;
}

Network marian(const Checkpoint& file) {
  if (!file.config().value("share_encoder_decoder_embeddings", true))
    file.refuse("each language has its own vocabulary");
  const std::int64_t width = file.number("d_model"), vocabulary = file.number("vocab_size");
  Network network{.family = Network::Family::marian};
  network.embeddings = file.tied({"model.shared.weight", "model.encoder.embed_tokens.weight",
                                  "model.decoder.embed_tokens.weight", "lm_head.weight"},
                                 {vocabulary, width});
  network.encoder = marian_stack(file, "encoder");
  network.decoder = marian_stack(file, "decoder");
  network.output.weight = network.embeddings;
  if (file.has("final_logits_bias")) network.output.bias = file.tensor("final_logits_bias", {1, vocabulary})[0];
  network.activation = file.activation(file.config().value("activation_function", "gelu"));
  network.embedding_scale = file.config().value("scale_embedding", false) ? std::sqrt(width) : 1;
  if (network.encoder.heads != network.decoder.heads) file.refuse("its encoder and decoder differ in heads");
  network.attention_scale = 1 / std::sqrt(width / network.encoder.heads);
  return network;
}

Stack t5_stack(const Checkpoint& file, const std::string& side, std::int64_t layers, bool gated) {
  Stack stack{.heads = file.number("num_heads")};
  const std::int64_t width = file.number("d_model"), inner = file.number("d_ff"),
                     all_heads = stack.heads * file.number("d_kv");
  for (std::int64_t i = 0; i < layers; ++i) {
    int block = 0;
    const auto next_block = [&] { return strf("{}.block.{}.layer.{}.", side, i, block++); };
    const auto attention = [&](const std::string& name, const std::string& kind) {
      const auto map = [&](const char* part) { return file.affine(name + kind + part, {all_heads, width}); };
      return AttentionBlock{map(".q"), map(".k"), map(".v"), file.affine(name + kind + ".o", {width, all_heads}),
                            file.affine(name + "layer_norm", width)};
    };
    Layer& layer = stack.layers.emplace_back();
    layer.self = attention(next_block(), "SelfAttention");
    if (side == "decoder") layer.cross = attention(next_block(), "EncDecAttention");
    const std::string name = next_block();
    layer.feed_forward = {file.affine(name + (gated ? "DenseReluDense.wi_0" : "DenseReluDense.wi"), {inner, width}),
                          gated ? file.affine(name + "DenseReluDense.wi_1", {inner, width}) : Affine{},
                          file.affine(name + "DenseReluDense.wo", {width, inner}),
                          file.affine(name + "layer_norm", width)};
  }
  stack.final_norm = file.affine(side + ".final_layer_norm", width);
  stack.distance_bias = file.tensor(side + ".block.0.layer.0.SelfAttention.relative_attention_bias.weight",
                                    {file.number("relative_attention_num_buckets", 4), stack.heads});
  return stack;
}

Network t5(const Checkpoint& file) {
  const Json& config = file.config();
  const std::int64_t width = file.number("d_model"), vocabulary = file.number("vocab_size");
  const std::string form = config.value("feed_forward_proj", "relu");
  const bool gated = form.starts_with("gated-");
  Network network{.family = Network::Family::t5};
  network.embeddings =
      file.tied({"shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight"},
                {vocabulary, width});
  network.encoder = t5_stack(file, "encoder", file.number("num_layers"), gated);
  network.decoder = t5_stack(
      file, "decoder", file.number(config.contains("num_decoder_layers") ? "num_decoder_layers" : "num_layers"), gated);
  network.output.weight =
      file.has("lm_head.weight") ? file.tensor("lm_head.weight", {vocabulary, width}) : network.embeddings;
  network.activation = file.activation(form == "gated-gelu" ? "gelu_new" : form.substr(form.find('-') + 1));
  // Transformers 5 saves the first key; earlier releases implied it by the second.
  if (config.value("scale_decoder_outputs", config.value("tie_word_embeddings", true)))
    network.output_scale = 1 / std::sqrt(width);
  network.epsilon = config.value("layer_norm_epsilon", 1e-6);
  network.max_distance = config.value("relative_attention_max_distance", 128);
  return network;
}

}  // namespace

Network load_network(const Path& folder, at::Device device) {
  const Checkpoint file(folder, device);
  try {
    const std::string type = file.config().value("model_type", "");
    if (type != "marian" && type != "t5") file.refuse(strf("its type is '{}'", type));
    Network network = type == "marian" ? marian(file) : t5(file);
    const std::int64_t last_token = network.embeddings.size(0) - 1;
    network.start_token = file.number("decoder_start_token_id", 0, last_token);
    network.end_token = file.number("eos_token_id", 0, last_token);
    network.pad_token = file.number("pad_token_id", 0, last_token);
    return network;
  } catch (const Json::exception&) {
    file.refuse("a value in config.json has the wrong type");
  }
}

}  // namespace outspan::translation
