#include "core/model/hub/download.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/lock.h"

namespace outspan {
namespace {

// Only small files come without a size, and a server must not be able to fill the disk.
constexpr std::int64_t most_unsized_bytes = std::int64_t{1} << 28;

std::string checksum_like(const std::string& checksum, const Path& file) {
  if (checksum.size() == 64) return sha256_of_file(file);
  Hasher hasher(Hasher::Kind::sha1);
  hasher.add(strf("blob {}", fs::file_size(file)) + '\0');
  read_pieces(file, [&](std::string_view piece) { hasher.add(piece); });
  return hasher.finish();
}

// Adds to `partial` until the server has no more to send.
void receive(const RemoteFile& remote, const Path& partial, const Reporter& reporter) {
  auto held = static_cast<std::int64_t>(fs::file_size(partial));
  const std::int64_t total = remote.bytes.value_or(0);
  const std::string server = http::origin_of(remote.request.url);
  const auto restart = [&] {
    fs::resize_file(partial, 0);
    held = 0;
  };
  const auto write = [&](std::string_view bytes) {
    held += std::ssize(bytes);
    if (held > remote.bytes.value_or(most_unsized_bytes)) {
      restart();
      throw Error(strf("{} sent more bytes than {} should have; check for a proxy or a login page, and run again.",
                       server, remote.name));
    }
    append_file(partial, bytes);
  };
  const auto tick = [&] {
    if (total > 0)
      reporter.progress({"Downloading " + remote.name, held, total, size_text(held) + " of " + size_text(total)});
  };

  http::Retries retries;
  for (std::int64_t furthest = held; !remote.bytes || held < total;) {
    const http::Reply reply = http::get(remote.request, held, {restart, write, tick});
    if (reply.ok() || reply.status == 416) break;  // 416: nothing lies past what is held
    // A long download over a poor line may break many times, and still arrive.
    if (held > furthest) retries = {};
    furthest = std::max(furthest, held);
    if (!retries.wait_after(reply, tick)) {
      throw Error(strf("{} could not be downloaded from {} ({}); check the network and run again, which resumes it.",
                       remote.name, server, reply.cause()));
    }
  }
  tick();
}

// Flushed first, so that a power cut cannot leave a damaged file under the name that says it was verified.
void sync_and_rename(const Path& partial, const Path& file) {
  const Descriptor source(::open(partial.c_str(), O_RDONLY | O_CLOEXEC));
  if (::fsync(source.get()) != 0 || std::rename(partial.c_str(), file.c_str()) != 0) throw_write_error(file, errno);
}

}  // namespace

bool is_present(const RemoteFile& remote, const Path& file) {
  std::error_code absent;
  const auto size = static_cast<std::int64_t>(fs::file_size(file, absent));
  return !absent && remote.bytes.value_or(size) == size;
}

void download(const RemoteFile& remote, const Path& file, const Reporter& reporter) {
  if (is_present(remote, file)) return;
  // Not Python's ".incomplete": its locks and ours do not see each other.
  const Path partial = file.string() + ".partial";
  if (FileLock::is_held(partial)) reporter.note(strf("Waiting for another download of {}.", remote.name));
  const FileLock lock = FileLock::take(partial);
  if (is_present(remote, file)) {
    fs::remove(partial);
    return;
  }
  // The second attempt starts from nothing, in case the bytes that the first resumed from were the damaged ones.
  for (int attempt = 0; attempt < 2; ++attempt) {
    receive(remote, partial, reporter);
    if (checksum_like(remote.checksum, partial) == remote.checksum) {
      sync_and_rename(partial, file);
      return;
    }
    fs::resize_file(partial, 0);
  }
  throw Error(strf("{} from {} does not match its checksum; check for a proxy or a login page, and run again.",
                   remote.name, http::origin_of(remote.request.url)));
}

}  // namespace outspan
