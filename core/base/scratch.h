#pragma once

#include "core/base/files.h"

namespace outspan {

// A new folder among the system's temporary files, which is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace outspan
