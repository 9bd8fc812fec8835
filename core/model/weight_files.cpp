#include "core/model/weight_files.h"

#include <set>

#include "core/base/hash.h"
#include "core/model/families/config_file.h"

namespace outspan {
namespace {

bool has(const Path& folder, const std::string& name) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / name, unreadable);
}

// An index may come from a server, so what it lists must stay inside the folder and be safe in an address.
bool is_shard_name(const Json& value) {
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
  const std::string name = value.is_string() ? value.get<std::string>() : "";
  return name.ends_with(".safetensors") && name.find_first_not_of(plain) == std::string::npos;
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

// Another class would drop the model's head, or save a random one as if it had been trained.
const char* auto_class(const Path& config) {
  const auto saved_as = ConfigFile(config).get<std::string>("architectures/0", "");
  if (saved_as.ends_with("ForQuestionAnswering")) return "AutoModelForQuestionAnswering";
  return saved_as.ends_with("ForMaskedLM") ? "AutoModelForMaskedLM" : "AutoModel";
}

}  // namespace

Names weight_file_names(const Path& folder) {
  if (has(folder, whole_weights)) return {whole_weights};
  if (!has(folder, shard_index)) return {};
  const ConfigFile index(folder / shard_index);
  const Json files = index.get("weight_map", Json());
  index.require(files.is_object() && !files.empty(), "weight_map");
  std::set<std::string> shards;
  for (const Json& file : files) {
    index.require(is_shard_name(file), "weight_map");
    shards.insert(file.get<std::string>());
  }
  return {shards.begin(), shards.end()};
}

std::vector<Path> weight_files(const Path& folder) {
  std::vector<Path> files;
  for (const std::string& name : weight_file_names(folder)) {
    if (!has(folder, name)) {
      throw InputError(strf("{} lacks {}, which its {} lists; download or copy the whole model again.", folder.string(),
                            name, shard_index));
    }
    files.push_back(folder / name);
  }
  if (!files.empty()) return files;
  if (has(folder, "pytorch_model.bin") || has(folder, "pytorch_model.bin.index.json")) {
    const Path target = fs::canonical(folder) += "-safetensors";
    throw InputError(strf("{} has only .bin weights, which Outspan does not read; name the folder that this makes: {}",
                          folder.string(), conversion_command(folder.string(), folder / "config.json", target)));
  }
  throw InputError(
      strf("{} has no {}; name a folder that Outspan or Transformers' save_pretrained wrote, or a Hub model.",
           folder.string(), whole_weights));
}

std::string weights_digest(const Path& folder) {
  std::string digests;
  const std::vector<Path> files = weight_files(folder);
  for (const Path& file : files) digests += sha256_of_file(file);
  return files.size() == 1 ? digests : sha256(digests);
}

std::string conversion_command(const std::string& source, const Path& config, const Path& target) {
  return strf(
      R"(python -c "import sys, transformers as t; [c.from_pretrained(sys.argv[1]).save_pretrained(sys.argv[2]) )"
      R"py(for c in (t.{}, t.AutoTokenizer)]" {} {})py",
      auto_class(config), shell_word(source), shell_word(target.string()));
}

}  // namespace outspan
