#include "core/base/lock.h"

#include <fcntl.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "core/base/interrupt.h"

namespace outspan {
namespace {

// Open-file-description locks work over NFS, can be queried, and exclude other threads too.
struct flock whole_file() {
  return {.l_type = F_WRLCK, .l_whence = SEEK_SET};
}

}  // namespace

std::optional<FileLock> FileLock::try_take(const Path& path) {
  if (path.has_parent_path()) make_folder(path.parent_path());
  Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file) throw_write_error(path, errno);
  auto range = whole_file();
  if (::fcntl(file.get(), F_OFD_SETLK, &range) == 0) return FileLock(std::move(file));
  if (errno != EAGAIN && errno != EACCES) throw_write_error(path, errno);
  return std::nullopt;
}

FileLock FileLock::take(const Path& path) {
  while (true) {
    if (auto lock = try_take(path)) return std::move(*lock);
    throw_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool FileLock::is_held(const Path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  auto range = whole_file();
  return file && ::fcntl(file.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace outspan
