#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/files.h"
#include "core/base/reporter.h"
#include "core/model/hub/http.h"

namespace outspan {

struct RemoteFile {
  std::string name;  // for people
  http::Request request;
  std::optional<std::int64_t> bytes;
  std::string checksum;  // SHA-256, or git's SHA-1 of a blob
};

// Whether `file` exists, with the remote file's size if that is known.
bool is_present(const RemoteFile& remote, const Path& file);

// Makes `file` unless it is present. It appears only once verified; until then the bytes wait beside it, for a later
// call to resume from. Of two processes that want the same file, one downloads it and the other waits.
void download(const RemoteFile& remote, const Path& file, const Reporter& reporter);

}  // namespace outspan
