#include "core/data/formats/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "core/base/error.h"
#include "core/data/formats/limits.h"

namespace outspan {

std::string gunzip(std::string_view packed, const std::string& origin) {
  z_stream stream{};
  constexpr int gzip_wrapper = 16;
  if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> end(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream.avail_in = packed.size();

  // The last four bytes give the unpacked size, which spares copying as the text grows.
  std::uint32_t stated = 0;
  if (packed.size() >= sizeof stated) std::memcpy(&stated, &packed[packed.size() - sizeof stated], sizeof stated);
  std::string text;
  text.reserve(std::min<std::size_t>(stated, 20 * packed.size()));

  std::vector<char> buffer(std::size_t{1} << 16);
  while (true) {
    stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream.avail_out = buffer.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      throw InputError(strf("{} is cut short or damaged; download or compress it again.", origin));
    }
    text.append(buffer.data(), buffer.size() - stream.avail_out);
    const std::size_t used = packed.size() - stream.avail_in;
    if (text.size() > max_unpacked_bytes(used)) refuse_unpacked_size(origin);
    if (status != Z_STREAM_END) continue;
    // Files that were joined end to end are one gzip file too. Tape and download tools may pad the end with zeros.
    if (packed.find_first_not_of('\0', used) == std::string_view::npos) return text;
    inflateReset(&stream);
  }
}

}  // namespace outspan
