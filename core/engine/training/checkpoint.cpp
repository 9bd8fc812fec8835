#include "core/engine/training/checkpoint.h"

#include <charconv>
#include <set>

#include "core/base/error.h"
#include "core/base/hash.h"

namespace outspan {
namespace {

Path tensors_file(const Path& folder, std::int64_t update) {
  return folder / "checkpoints" / strf("{}.safetensors", update);
}

Path checksum_file(const Path& folder, std::int64_t update) {
  return folder / "checkpoints" / strf("{}.sha256", update);
}

// Latest first. The checksum is written last, so a checkpoint without one was never finished.
std::set<std::int64_t, std::greater<>> saved_updates(const Path& folder) {
  std::set<std::int64_t, std::greater<>> updates;
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(folder / "checkpoints", none)) {
    const std::string name = entry.path().filename();
    std::int64_t update = 0;
    std::from_chars(name.data(), name.data() + name.size(), update);
    if (entry.path() == checksum_file(folder, update)) updates.insert(update);
  }
  return updates;
}

void remove_checkpoint(const Path& folder, std::int64_t update) {
  fs::remove(checksum_file(folder, update));
  fs::remove(tensors_file(folder, update));
}

}  // namespace

void save_checkpoint(const Path& folder, std::int64_t update, const NamedTensors& tensors) {
  Hasher hasher;
  write_pieces(tensors_file(folder, update), [&](const ByteSink& sink) {
    encode_safetensors(tensors, [&](std::string_view piece) {
      hasher.add(piece);
      sink(piece);
    });
  });
  write_file(checksum_file(folder, update), hasher.finish());
  int kept = 0;
  for (const std::int64_t saved : saved_updates(folder)) {
    if (++kept > 2) remove_checkpoint(folder, saved);
  }
}

std::optional<NamedTensors> load_checkpoint(const Path& folder, const Reporter& reporter) {
  for (const std::int64_t update : saved_updates(folder)) {
    const Path file = tensors_file(folder, update);
    if (fs::exists(file) && sha256_of_file(file) == read_file(checksum_file(folder, update))) {
      return read_safetensors(file);
    }
    remove_checkpoint(folder, update);
    reporter.warn(strf("The checkpoint {} is damaged, so training goes on from {}.", file.string(),
                       has_checkpoint(folder) ? "the one before" : "the start"));
  }
  return std::nullopt;
}

bool has_checkpoint(const Path& folder) {
  return !saved_updates(folder).empty();
}

void remove_checkpoints(const Path& folder) {
  std::error_code read_only;
  fs::remove_all(folder / "checkpoints", read_only);
}

}  // namespace outspan
