#pragma once

#include <optional>

#include "core/base/descriptor.h"
#include "core/base/files.h"

namespace outspan {

// An exclusive lock on a file. The kernel drops it when its holder dies, so it also says whether the holder is alive.
class FileLock {
 public:
  // Nothing if another holder has it.
  static std::optional<FileLock> try_take(const Path& path);
  // Waits for the other holder. Throws Interrupted if a stop is asked meanwhile.
  static FileLock take(const Path& path);
  // Looks without taking the lock or making the file.
  static bool is_held(const Path& path);

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}
  Descriptor file_;
};

}  // namespace outspan
