#include "core/base/limited_read.h"

#include "core/base/error.h"

namespace outspan {

std::string read_at_most(const Path& path, std::size_t limit, std::string_view remedy, const ByteSink& inspect) {
  const auto check = [&](std::size_t size) {
    if (size <= limit) return;
    throw InputError(strf("{} is larger than the limit of {}; {}.", path.string(), size_text(limit), remedy));
  };
  std::string bytes;
  std::error_code unknown;
  if (const auto size = fs::file_size(path, unknown); !unknown) {
    check(size);
    bytes.reserve(size);
  }
  read_pieces(path, [&](std::string_view piece) {
    if (inspect && bytes.empty()) inspect(piece);
    check(bytes.size() + piece.size());
    bytes += piece;
  });
  return bytes;
}

}  // namespace outspan
