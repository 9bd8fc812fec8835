#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/files.h"
#include "core/base/reporter.h"

namespace outspan::translation {

// Translations that outlive the process, in a file of JSON lines that only grows. Several processes may share it.
class TranslationCache {
 public:
  using Entries = std::unordered_map<std::string, std::vector<std::string>>;

  // `recipe` is everything but the key that decides a translation.
  TranslationCache(const std::string& recipe, const Reporter& reporter);

  const Entries& entries() const { return entries_; }
  // Warns, once, if they cannot be saved.
  void add(const Entries& entries);

 private:
  Path file_;
  const Reporter& reporter_;
  Entries entries_;
  bool writable_ = true;
};

}  // namespace outspan::translation
