#include "core/base/scratch.h"

#include <cerrno>
#include <cstdlib>

namespace outspan {

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "outspan-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw_write_error(pattern, errno);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace outspan
