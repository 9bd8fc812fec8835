#pragma once

#include <optional>
#include <string>

#include "core/base/files.h"

namespace outspan {

// The Hugging Face folder, which holds the cache and the token of `hf auth login`.
Path hub_home();

// One repository's part of huggingface_hub's cache:
//   blobs/CHECKSUM            contents
//   snapshots/COMMIT/FILE     a link to a blob
//   .no_exist/COMMIT/FILE     empty: the commit has no such file
//   refs/REVISION             a commit
// Callers pass only commits and checksums for which is_digest holds, which keeps every path inside the cache.
class HubCache {
 public:
  explicit HubCache(std::string repository);

  Path blob(const std::string& checksum) const { return folder_ / "blobs" / checksum; }
  Path snapshot(const std::string& commit) const { return folder_ / "snapshots" / commit; }
  void link(const std::string& commit, const std::string& file, const std::string& checksum) const;

  bool known_absent(const std::string& commit, const std::string& file) const;
  void mark_absent(const std::string& commit, const std::string& file) const;

  std::optional<std::string> commit_of(const std::string& revision) const;
  void set_commit(const std::string& revision, const std::string& commit) const;

 private:
  Path folder_;
};

// Whether the text is a SHA-1 or a SHA-256 in lower-case hexadecimal.
bool is_digest(const std::string& text);

// The first word of a one-line file; empty if there is none.
std::string first_word(const Path& file);

}  // namespace outspan
