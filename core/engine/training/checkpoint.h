#pragma once

#include <cstdint>
#include <optional>

#include "core/base/reporter.h"
#include "core/engine/safetensors.h"

// A training folder keeps its last two checkpoints as checkpoints/UPDATE.safetensors, each with a checksum beside it.

namespace outspan {

void save_checkpoint(const Path& folder, std::int64_t update, const NamedTensors& tensors);

// The latest one that is whole. A damaged one is passed over with a warning.
std::optional<NamedTensors> load_checkpoint(const Path& folder, const Reporter& reporter);

bool has_checkpoint(const Path& folder);

void remove_checkpoints(const Path& folder);

}  // namespace outspan
