#include "core/base/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <vector>

#include "core/base/descriptor.h"
#include "core/base/error.h"

namespace outspan {
namespace {

[[noreturn]] void throw_read_error(const Path& path, int cause) {
  if (cause == ENOENT) throw InputError(strf("{} does not exist; check the path.", path.string()));
  if (cause == EISDIR) throw InputError(strf("{} is a folder; name a file.", path.string()));
  throw InputError(strf("{} cannot be read ({}); check its permissions.", path.string(), std::strerror(cause)));
}

void write_all(const Descriptor& file, std::string_view bytes, const Path& path) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0) throw_write_error(path, errno);
    bytes.remove_prefix(written);
  }
}

Descriptor open_to_write(const Path& path, int flags, const Path& shown) {
  if (path.has_parent_path()) make_folder(path.parent_path());
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
  if (!file) throw_write_error(shown, errno);
  return file;
}

// Renaming over one would replace it instead of writing to it. /dev/stdout may stand for a regular file.
bool is_stream(const Path& path) {
  std::error_code unknown;
  return fs::is_other(fs::status(path, unknown)) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd";
}

}  // namespace

void throw_write_error(const Path& path, int cause) {
  const bool full = cause == ENOSPC || cause == EDQUOT || cause == EFBIG;
  throw Error(strf("{} cannot be written ({}); {}.", path.string(), std::strerror(cause),
                   full ? "free some disk space and run again" : "choose a place that you can write to"));
}

void read_pieces(const Path& path, const ByteSink& sink) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_read_error(path, errno);
  std::vector<char> buffer(std::size_t{1} << 17);
  while (const ssize_t count = ::read(file.get(), buffer.data(), buffer.size())) {
    if (count < 0) throw_read_error(path, errno);
    sink({buffer.data(), static_cast<std::size_t>(count)});
  }
}

std::string read_file(const Path& path) {
  std::string bytes;
  std::error_code unknown;
  if (const auto size = fs::file_size(path, unknown); !unknown) bytes.reserve(size);
  read_pieces(path, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void write_pieces(const Path& path, const std::function<void(const ByteSink&)>& produce) {
  if (is_stream(path)) {
    const Descriptor device = open_to_write(path, O_APPEND, path);
    return produce([&](std::string_view piece) { write_all(device, piece, path); });
  }
  static std::atomic<unsigned> counter;
  const Path partial = path.parent_path() / strf(".{}.{}-{}.partial", path.filename().string(), getpid(), counter++);
  try {
    const Descriptor file = open_to_write(partial, O_TRUNC, path);
    produce([&](std::string_view piece) { write_all(file, piece, path); });
    if (::fsync(file.get()) != 0 || ::rename(partial.c_str(), path.c_str()) != 0) throw_write_error(path, errno);
  } catch (...) {
    ::unlink(partial.c_str());
    throw;
  }
}

void write_file(const Path& path, std::string_view bytes) {
  write_pieces(path, [&](const ByteSink& sink) { sink(bytes); });
}

void append_file(const Path& path, std::string_view bytes) {
  write_all(open_to_write(path, O_APPEND, path), bytes, path);
}

void make_folder(const Path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw_write_error(path, error.value());
}

std::uintmax_t folder_size(const Path& path) {
  std::uintmax_t total = 0;
  std::error_code error;
  // A worker may be removing files meanwhile, so an entry that has gone is passed over.
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code gone;
    if (const auto size = entry->file_size(gone); !gone) total += size;
  }
  return total;
}

}  // namespace outspan
