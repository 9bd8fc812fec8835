#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>

#include "core/base/files.h"

namespace outspan {

using NamedTensors = std::map<std::string, at::Tensor>;

// Mapped tensors lie in the system's cache of the file, so they are there at once, but change if it is overwritten.
enum class Loading { copy, map };

// Every tensor of the file, on the CPU, in its stored type. Throws InputError for a truncated or inconsistent file.
NamedTensors read_safetensors(const Path& file, Loading loading = Loading::copy);

// Replaces the file atomically. The tensors may be on any device.
void write_safetensors(const Path& file, const NamedTensors& tensors);

// Passes the bytes of such a file to `sink`.
void encode_safetensors(const NamedTensors& tensors, const ByteSink& sink);

}  // namespace outspan
