#include "core/model/hub/hub_cache.h"

#include <fstream>

#include "core/model/hub/environment.h"

namespace outspan {

Path hub_home() {
  return folder_setting("HF_HOME", user_cache_folder() / "huggingface");
}

HubCache::HubCache(std::string repository) {
  if (const auto slash = repository.find('/'); slash != std::string::npos) repository.replace(slash, 1, "--");
  const Path by_older_variable = folder_setting("HUGGINGFACE_HUB_CACHE", hub_home() / "hub");
  folder_ = folder_setting("HF_HUB_CACHE", by_older_variable) / ("models--" + repository);
}

void HubCache::link(const std::string& commit, const std::string& file, const std::string& checksum) const {
  const Path target = Path("../../blobs") / checksum;
  const Path name = snapshot(commit) / file;
  make_folder(snapshot(commit));
  std::error_code error;
  fs::create_symlink(target, name, error);
  if (!error || fs::read_symlink(name, error) == target) return;
  // The file system has no links, or the cache was copied without them and this copy is damaged.
  write_pieces(name, [&](const ByteSink& sink) { read_pieces(blob(checksum), sink); });
}

bool HubCache::known_absent(const std::string& commit, const std::string& file) const {
  std::error_code unreadable;
  return fs::exists(folder_ / ".no_exist" / commit / file, unreadable);
}

void HubCache::mark_absent(const std::string& commit, const std::string& file) const {
  write_file(folder_ / ".no_exist" / commit / file, "");
}

std::optional<std::string> HubCache::commit_of(const std::string& revision) const {
  const std::string commit = is_digest(revision) ? revision : first_word(folder_ / "refs" / revision);
  return is_digest(commit) ? std::optional(commit) : std::nullopt;
}

void HubCache::set_commit(const std::string& revision, const std::string& commit) const {
  if (commit_of(revision) != commit) write_file(folder_ / "refs" / revision, commit);
}

bool is_digest(const std::string& text) {
  return (text.size() == 40 || text.size() == 64) && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string first_word(const Path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

}  // namespace outspan
