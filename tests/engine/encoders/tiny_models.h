#pragma once

#include "core/base/json.h"
#include "tests/engine/engine_support.h"

namespace outspan::test {

// The folders of tests/fixtures/models besides those of BERT and DistilBERT.
inline constexpr std::array tiny_families{"roberta",    "xlm-roberta", "electra",
                                          "modernbert", "deberta-v2",  "deberta-v3"};

// A copy of a tiny model, for a test to change.
struct Copy : TempDir {
  explicit Copy(const std::string& model = tiny_model()) { fs::copy(model, path()); }

  void edit_tensors(const std::function<void(NamedTensors&)>& edit) const {
    NamedTensors tensors = read_safetensors(weights);
    edit(tensors);
    write_safetensors(weights, tensors);
  }
  void drop_tensors(const std::string& prefix) const {
    edit_tensors(
        [&](NamedTensors& all) { std::erase_if(all, [&](auto& one) { return one.first.starts_with(prefix); }); });
  }
  void set(const char* key, const Json& value) const {
    Json config = read_json(path() / "config.json");
    config[key] = value;
    write_json(path() / "config.json", config);
  }
  // The message of the InputError that loading throws. Any other exception fails the test.
  std::string refusal() const {
    try {
      load_model(path());
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  Path weights = path() / "model.safetensors";
};

}  // namespace outspan::test
