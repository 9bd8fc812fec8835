#pragma once

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/model/encoder_config.h"

namespace outspan {

// A config.json, read key by key. A value that cannot be used throws InputError, naming the file and the key.
class ConfigFile {
 public:
  explicit ConfigFile(const Path& path) : json(read_json(path)), origin_(path.string()) {}

  // `key` may be a path of keys, joined by slashes. Null counts as absent.
  template <class Value>
  Value get(const std::string& key, const Value& fallback) const {
    try {
      const Json::json_pointer place('/' + key);
      return json.contains(place) && !json.at(place).is_null() ? json.at(place).get<Value>() : fallback;
    } catch (const Json::exception&) {
      refuse(strf("holds a value of the wrong type for '{}'", key));
    }
  }

  // At least 1. Without a fallback, the key must be there.
  std::int64_t size(const std::string& key, std::int64_t fallback = 0) const;
  double rate(const std::string& key, double fallback = 0.1) const;
  Activation activation(const std::string& key, const char* fallback = "gelu") const;
  void require(bool holds, const std::string& key) const;

  struct SizeKeys {
    const char* width = "hidden_size";
    const char* inner_width = "intermediate_size";
    const char* layers = "num_hidden_layers";
    const char* heads = "num_attention_heads";
  };
  // Those four, and embeddings as wide as the layers.
  void read_sizes(const SizeKeys& keys, EncoderConfig& config) const;

  Json json;

 private:
  [[noreturn]] void refuse(const std::string& problem) const;

  std::string origin_;
};

}  // namespace outspan
