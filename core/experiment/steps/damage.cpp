#include "core/experiment/steps/damage.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/hash.h"
#include "core/base/names.h"

namespace outspan {
namespace {

constexpr const char* mark_file = "done";
constexpr const char* weights_file = "model.safetensors";
constexpr const char* excuse_file = "weights-dropped";
constexpr const char* log_file = "events.jsonl";
// Enough for the log that holds a result's scores.
constexpr std::uintmax_t small_file_bytes = 16384;

struct SealedFile {
  std::uintmax_t bytes = 0;
  std::string sha256;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SealedFile, bytes, sha256)

using Seal = std::map<std::string, SealedFile>;  // by path below the folder

bool present(const Path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

// The rest is bookkeeping, which may change after the step has finished.
bool is_output(const Path& entry) {
  static const Names bookkeeping{mark_file, excuse_file, "step.json", "slurm.log", "readers", "again", "checkpoints"};
  const std::string name = entry.filename();
  return !name.starts_with('.') && !name.ends_with(".lock") && std::ranges::count(bookkeeping, name) == 0;
}

// Nothing if the mark is empty, or is itself damaged.
std::optional<Seal> read_seal(const Path& folder) {
  const auto mark = nlohmann::json::parse(std::ifstream(folder / mark_file), nullptr, /*allow_exceptions=*/false);
  if (!mark.is_object()) return std::nullopt;
  try {
    return mark.at("files").get<Seal>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

std::string fault_in(const Path& file, const SealedFile& sealed, Check check) {
  std::error_code absent;
  const std::uintmax_t bytes = fs::file_size(file, absent);
  if (absent) return "is missing";
  if (bytes < sealed.bytes) return strf("has {} of its {} bytes", bytes, sealed.bytes);
  if (bytes > sealed.bytes) return "has changed";
  if (check == Check::quick && bytes > small_file_bytes) return "";
  try {
    return sha256_of_file(file) == sealed.sha256 ? "" : "has changed";
  } catch (const InputError&) {
    // A file that this user may not read is not one to remove.
    return present(file) ? "" : "is missing";
  }
}

std::string sealed_damage(const Path& folder, const Seal& seal, Check check) {
  for (const auto& [name, sealed] : seal) {
    const Path file = folder / name;
    const std::string fault = fault_in(file, sealed, check);
    if (fault.empty() || (file.filename() == weights_file && present(file.parent_path() / excuse_file))) continue;
    return strf("{} {}", file.string(), fault);
  }
  return "";
}

// The end of the file's last line that is not blank.
std::string ending_of(const Path& file) {
  std::ifstream stream(file, std::ios::binary | std::ios::ate);
  stream.seekg(std::max<std::streamoff>(0, stream.tellg() - std::streamoff{256}));
  std::string last;
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) last = line;
  }
  return last;
}

bool json_is_whole(const Path& file, Check check) {
  return check == Check::quick ? ending_of(file).ends_with('}') : nlohmann::json::accept(std::ifstream(file));
}

bool log_is_whole(const Path& file) {
  const std::string last = ending_of(file);
  return last.starts_with(R"({"type":"stopped")") && last.ends_with('}');
}

// A safetensors file gives its header's length, and the header says where the last tensor ends.
bool weights_are_whole(const Path& file) {
  const std::uintmax_t bytes = fs::file_size(file);
  std::ifstream stream(file, std::ios::binary);
  std::uint64_t header_bytes = 0;
  if (!stream.read(reinterpret_cast<char*>(&header_bytes), sizeof header_bytes) || header_bytes > bytes) return false;
  std::string header(header_bytes, ' ');
  stream.read(header.data(), std::ssize(header));
  try {
    std::uintmax_t end = 0;
    for (const auto& tensor : nlohmann::json::parse(header)) {
      if (tensor.contains("data_offsets")) end = std::max(end, tensor["data_offsets"].at(1).get<std::uintmax_t>());
    }
    return sizeof header_bytes + header_bytes + end == bytes;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

std::string unsealed_damage(const Path& folder, Check check) {
  const auto cut_short = [](const Path& file) { return file.string() + " is cut short"; };
  Names outputs;
  for (const char* name : {"data.json", "predictions.json", "choice.json", "trial.json", "config.json"}) {
    if (!present(folder / name)) continue;
    if (!json_is_whole(folder / name, check)) return cut_short(folder / name);
    outputs.emplace_back(name);
  }
  if (outputs.empty()) return strf("{} has lost its output", folder.string());
  // Data is copied in without a log, and weights that are made again have none to rely on.
  const bool logged = outputs.front() != "data.json" && folder.filename() != "again";
  if (logged && !log_is_whole(folder / log_file)) return cut_short(folder / log_file);
  if (check == Check::quick) return "";
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    const Path& file = entry.path();
    if (file.filename() == weights_file && !weights_are_whole(file)) return cut_short(file);
    const bool evaluation = file.extension() == ".json" && file.parent_path().parent_path().filename() == "predictions";
    if (evaluation && !json_is_whole(file, check)) return cut_short(file);
  }
  return "";
}

}  // namespace

void seal_folder(const Path& folder) {
  make_folder(folder);
  Seal seal;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const Path& path = entry->path();
    if (!is_output(path)) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      seal[path.lexically_relative(folder)] = {entry->file_size(), sha256_of_file(path)};
    }
  }
  write_file(folder / mark_file, nlohmann::json{{"files", seal}}.dump() + '\n');
}

void excuse_weights(const Path& folder) {
  append_file(folder / excuse_file, "");
}

std::string damage_in(const Path& folder, Check check) {
  if (const std::optional<Seal> seal = read_seal(folder)) return sealed_damage(folder, *seal, check);
  return present(folder / mark_file) ? unsealed_damage(folder, check) : "";
}

}  // namespace outspan
