#include "core/text/tokenizer_files.h"

#include <map>
#include <mutex>

#include "core/base/hash.h"
#include "core/text/tokenizers/folder.h"
#include "core/text/tokenizers/kinds.h"

namespace outspan {
namespace {

const Names common_files = {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "tokenizer.json"};

bool is_plain_wordpiece_or_foreign(const Path& folder) {
  try {
    return read_tokenizer(folder).is_plain_wordpiece;
  } catch (const InputError&) {
    // What was once computed with a vocab.txt that is now refused must not pass for a result.
    return !has_files(folder, {"vocab.txt"});
  }
}

}  // namespace

Names tokenizer_files() {
  Names files = common_files;
  for (const TokenizerKind& kind : tokenizer_kinds()) files.insert(files.end(), kind.files.begin(), kind.files.end());
  return files;
}

bool has_tokenizer(const Path& folder) {
  const auto is_there = [&](const TokenizerKind& kind) { return has_files(folder, kind.files); };
  return has_files(folder, {"tokenizer.json"}) || std::ranges::any_of(tokenizer_kinds(), is_there);
}

std::string vocabulary_choices() {
  Names choices = {"tokenizer.json"};
  for (const TokenizerKind& kind : tokenizer_kinds()) choices.push_back(join(kind.files, "with"));
  return join(choices);
}

void fetch_tokenizer(const Path& folder, const std::function<void(const std::string&)>& fetch) {
  std::ranges::for_each(common_files, fetch);
  for (const TokenizerKind& kind : tokenizer_kinds()) {
    std::ranges::for_each(kind.files, fetch);
    if (has_files(folder, kind.files)) return;
  }
}

std::string tokenizer_contents(const Path& folder) {
  Names present = tokenizer_files();
  std::erase_if(present, [&](const std::string& name) { return !has_files(folder, {name}); });
  // A plan asks about the same model for each of its steps, so the answer is kept until a file changes.
  std::string version = fs::absolute(folder);
  for (const std::string& name : present) {
    const auto written = fs::last_write_time(folder / name).time_since_epoch().count();
    version += strf("|{}|{}|{}", name, fs::file_size(folder / name), written);
  }
  static std::mutex mutex;
  static std::map<std::string, std::string> remembered;
  const std::scoped_lock lock(mutex);
  if (const auto known = remembered.find(version); known != remembered.end()) return known->second;

  std::string contents;
  if (!is_plain_wordpiece_or_foreign(folder)) {
    for (const std::string& name : present) contents += name + sha256_of_file(folder / name);
  }
  return remembered[version] = contents;
}

}  // namespace outspan
