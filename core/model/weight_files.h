#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/names.h"

// Where a model folder keeps its weights: in one safetensors file, or in shards that an index lists.

namespace outspan {

inline constexpr const char* whole_weights = "model.safetensors";
inline constexpr const char* shard_index = "model.safetensors.index.json";

// The folder's safetensors files by name, though a listed shard may be missing. Empty if it has neither form. As in
// Transformers, the one file wins over an index. Throws InputError for a damaged index.
Names weight_file_names(const Path& folder);

// The same, all present. Throws InputError that says what to do otherwise.
std::vector<Path> weight_files(const Path& folder);

// Changes whenever the weights do. For a model in one file, it is that file's SHA-256.
std::string weights_digest(const Path& folder);

// The shell command that saves `source`, a Hub name or a folder with this config.json, as safetensors in `target`.
std::string conversion_command(const std::string& source, const Path& config, const Path& target);

}  // namespace outspan
