#pragma once

#include <optional>
#include <string>

#include "core/base/files.h"
#include "core/base/reporter.h"

// A `model` is a folder, a Hub name, or a Hub name followed by "@revision".

namespace outspan {

enum class ModelFiles {
  tokenizer,   // config.json and the files of tokenizer_files.h
  whole,       // those and the weights of an encoder, whose family is checked before they are downloaded
  translator,  // settings, weights and SentencePiece models
};

// False for a folder that exists, and for text that can only be a path.
bool is_hub_name(const std::string& model);

// A local folder with the wanted files. A Hub model is downloaded into the cache that Python's huggingface_hub uses,
// and is taken from there when the Hub cannot be reached. A folder's contents are left for its reader to check.
Path model_folder(const std::string& model, ModelFiles wanted, const Reporter& reporter);

// From now on this process takes a cached model as it is, without asking the Hub for a newer commit.
void trust_cached_models();

// As model_folder(), if it needs no network. Never throws.
std::optional<Path> local_model_folder(const std::string& model, ModelFiles wanted);

}  // namespace outspan
