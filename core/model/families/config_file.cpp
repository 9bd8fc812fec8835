#include "core/model/families/config_file.h"

#include <map>

namespace outspan {

std::int64_t ConfigFile::size(const std::string& key, std::int64_t fallback) const {
  const std::int64_t value = get(key, fallback);
  require(value > 0 && value <= 10'000'000, key);
  return value;
}

double ConfigFile::rate(const std::string& key, double fallback) const {
  const double value = get(key, fallback);
  require(value >= 0 && value < 1, key);
  return value;
}

Activation ConfigFile::activation(const std::string& key, const char* fallback) const {
  static const std::map<std::string, Activation> known = {
      {"gelu", Activation::gelu}, {"gelu_new", Activation::gelu_tanh}, {"gelu_pytorch_tanh", Activation::gelu_tanh},
      {"relu", Activation::relu}, {"silu", Activation::silu},          {"swish", Activation::silu},
      {"tanh", Activation::tanh}};
  const auto name = get<std::string>(key, fallback);
  if (known.contains(name)) return known.at(name);
  throw InputError(strf("{} has the activation '{}'; choose a model with gelu, relu or silu.", origin_, name));
}

void ConfigFile::require(bool holds, const std::string& key) const {
  if (!holds) refuse(strf("has no usable '{}'", key));
}

void ConfigFile::read_sizes(const SizeKeys& keys, EncoderConfig& config) const {
  config.width = size(keys.width);
  config.embedding_width = config.width;
  config.inner_width = size(keys.inner_width);
  config.layers = size(keys.layers);
  require(config.layers <= 1000, keys.layers);
  config.heads = size(keys.heads);
  require(config.width % config.heads == 0, keys.heads);
}

void ConfigFile::refuse(const std::string& problem) const {
  throw InputError(strf("{} {}; correct it, or download the model again.", origin_, problem));
}

}  // namespace outspan
