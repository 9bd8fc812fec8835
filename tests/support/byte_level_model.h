#pragma once

#include "core/base/json.h"
#include "tests/support/paths.h"

namespace outspan::test {

// The tiny RoBERTa, given a tokenizer that has tokens for white space. Without merges, its ids fit the embeddings.
struct ByteLevelModel : TempDir {
  ByteLevelModel() {
    for (const char* file : {"config.json", "model.safetensors"}) fs::copy(fixture("models/roberta") / file, path());
    fs::copy(fixture("tokenizers/roberta/tokenizer_config.json"), path());
    Json tokenizer = read_json(fixture("tokenizers/roberta/tokenizer.json"));
    Json& model = tokenizer["model"];
    for (const Json& pair : model["merges"])
      model["vocab"].erase(pair[0].get<std::string>() + pair[1].get<std::string>());
    model["merges"].clear();
    write("tokenizer.json", tokenizer.dump());
  }
};

}  // namespace outspan::test
