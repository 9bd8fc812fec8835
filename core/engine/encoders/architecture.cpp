#include "core/engine/encoders/architecture.h"

#include <algorithm>

#include "core/base/json.h"

namespace outspan {

// What Transformers calls each part of a model. A null name is a part that the architecture lacks.
struct Architecture {
  const char* model_type;
  const char* class_name;
  struct {
    const char *width, *inner_width, *layers, *heads, *token_types, *activation;
    const char *dropout, *attention_dropout, *attention_output_dropout, *qa_dropout;
  } keys;
  struct {
    const char *layer, *query, *key, *value, *attention_out, *attention_norm, *up, *down, *output_norm;
    const char *mlm_dense, *mlm_norm, *mlm_decoder, *mlm_bias;
  } modules;
};

namespace {

const Architecture architectures[] = {
    {"distilbert",
     "DistilBert",
     {"dim", "hidden_dim", "n_layers", "n_heads", nullptr, "activation", "dropout", "attention_dropout", nullptr,
      "qa_dropout"},
     {"transformer.layer", "attention.q_lin", "attention.k_lin", "attention.v_lin", "attention.out_lin",
      "sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm", "vocab_transform", "vocab_layer_norm",
      "vocab_projector.weight", "vocab_projector.bias"}},
    {"bert",
     "Bert",
     {"hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads", "type_vocab_size", "hidden_act",
      "hidden_dropout_prob", "attention_probs_dropout_prob", "hidden_dropout_prob", nullptr},
     {"encoder.layer", "attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense",
      "attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm",
      "cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm", "cls.predictions.decoder.weight",
      "cls.predictions.bias"}},
};

const Architecture& find_architecture(const std::string& model_type, const Path& file) {
  Names known;
  for (const Architecture& architecture : architectures) {
    if (architecture.model_type == model_type) return architecture;
    known.emplace_back(architecture.model_type);
  }
  throw InputError(strf("{} has model_type '{}'; choose a {} model.", file.string(), model_type, join(known)));
}

Activation find_activation(const std::string& name, const Path& file) {
  if (name == "gelu") return Activation::gelu;
  if (name == "gelu_new" || name == "gelu_pytorch_tanh") return Activation::gelu_tanh;
  if (name == "relu") return Activation::relu;
  throw InputError(strf("{} has the activation '{}'; choose a model with gelu or relu.", file.string(), name));
}

EncoderConfig parse_config(const Json& json, const Path& file) {
  const auto require = [&](bool holds, const char* key) {
    if (holds) return;
    throw InputError(strf("{} has no usable '{}'; correct it, or download the model again.", file.string(), key));
  };
  const auto size = [&](const char* key, std::int64_t most = 10'000'000) {
    const std::int64_t value = json.value(key, std::int64_t{0});
    require(value > 0 && value <= most, key);
    return value;
  };
  const auto rate = [&](const char* key) {
    const double value = key ? json.value(key, 0.1) : 0;
    require(value >= 0 && value < 1, key);
    return value;
  };

  EncoderConfig config{&find_architecture(json.value("model_type", ""), file)};
  const auto& keys = config.architecture->keys;
  config.vocabulary = size("vocab_size");
  config.positions = size("max_position_embeddings");
  config.token_types = keys.token_types ? size(keys.token_types) : 0;
  config.width = size(keys.width);
  config.inner_width = size(keys.inner_width);
  config.layers = size(keys.layers, 1000);
  config.heads = size(keys.heads);
  require(config.width % config.heads == 0, keys.heads);
  require(json.value("position_embedding_type", "absolute") == "absolute", "position_embedding_type");
  config.norm_epsilon = json.value("layer_norm_eps", config.norm_epsilon);
  config.activation = find_activation(json.value(keys.activation, "gelu"), file);
  config.dropout = {rate(keys.dropout), rate(keys.attention_dropout), rate(keys.attention_output_dropout),
                    rate(keys.qa_dropout)};
  config.tied = json.value("tie_word_embeddings", true);
  config.json = json.dump();
  return config;
}

}  // namespace

EncoderConfig read_config(const Path& file) {
  try {
    return parse_config(read_json(file), file);
  } catch (const Json::exception&) {
    throw InputError(
        strf("{} holds a value of the wrong type; correct it, or download the model again.", file.string()));
  }
}

void write_config(const Path& file, const EncoderConfig& config, Part head) {
  Json json = Json::parse(config.json);
  // These describe the model that was loaded: its stored precision, and a head that it may have had.
  for (const char* key : {"dtype", "torch_dtype", "_name_or_path", "id2label", "label2id", "num_labels"})
    json.erase(key);
  const char* const task = head == Part::mlm_head ? "ForMaskedLM" : "ForQuestionAnswering";
  json["architectures"] = Json::array({strf("{}{}", config.architecture->class_name, task)});
  json["tie_word_embeddings"] = config.tied;
  write_json(file, json);
}

std::string encoder_prefix(const EncoderConfig& config) {
  return strf("{}.", config.architecture->model_type);
}

std::vector<Slot> slots_of(const EncoderConfig& config, Part part) {
  const auto& modules = config.architecture->modules;
  const std::int64_t width = config.width;
  std::vector<Slot> slots;
  const auto add_module = [&](const std::string& name, const Names& stored, const std::vector<std::int64_t>& shape) {
    Slot weight{name + ".weight", {}, shape};
    Slot bias{name + ".bias", {}, {shape[0]}};
    for (const std::string& module : stored) {
      weight.stored.push_back(module + ".weight");
      bias.stored.push_back(module + ".bias");
    }
    slots.insert(slots.end(), {weight, bias});
  };

  if (part == Part::qa_head) {
    add_module("qa", {"qa_outputs"}, {2, width});
  } else if (part == Part::mlm_head) {
    add_module("mlm.dense", {modules.mlm_dense}, {width, width});
    add_module("mlm.norm", {modules.mlm_norm}, {width});
    slots.push_back({"mlm.decoder.bias", {modules.mlm_bias}, {config.vocabulary}});
    if (!config.tied) slots.push_back({"mlm.decoder.weight", {modules.mlm_decoder}, {config.vocabulary, width}});
  } else {
    const std::string embeddings = encoder_prefix(config) + "embeddings.";
    slots.push_back({"words", {embeddings + "word_embeddings.weight"}, {config.vocabulary, width}});
    slots.push_back({"positions", {embeddings + "position_embeddings.weight"}, {config.positions, width}});
    if (config.token_types > 0) {
      slots.push_back({"types", {embeddings + "token_type_embeddings.weight"}, {config.token_types, width}});
    }
    add_module("embedding_norm", {embeddings + "LayerNorm"}, {width});
    for (std::int64_t layer = 0; layer < config.layers; ++layer) {
      const std::string ours = strf("layer.{}.", layer);
      const std::string theirs = strf("{}{}.{}.", encoder_prefix(config), modules.layer, layer);
      add_module(ours + "qkv", {theirs + modules.query, theirs + modules.key, theirs + modules.value}, {width, width});
      add_module(ours + "attention_out", {theirs + modules.attention_out}, {width, width});
      add_module(ours + "attention_norm", {theirs + modules.attention_norm}, {width});
      add_module(ours + "up", {theirs + modules.up}, {config.inner_width, width});
      add_module(ours + "down", {theirs + modules.down}, {width, config.inner_width});
      add_module(ours + "output_norm", {theirs + modules.output_norm}, {width});
    }
  }
  return slots;
}

}  // namespace outspan
