#include "core/base/hash.h"

#include <openssl/evp.h>

#include <array>

#include "core/base/format.h"

namespace outspan {

Hasher::Hasher(Kind kind) : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit_ex(state_.get(), kind == Kind::sha256 ? EVP_sha256() : EVP_sha1(), nullptr);
}

void Hasher::add(std::string_view bytes) {
  EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size());
}

std::string Hasher::finish() {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  unsigned size = 0;
  EVP_DigestFinal_ex(state_.get(), digest.data(), &size);
  std::string text;
  for (unsigned i = 0; i < size; ++i) text += strf("{:02x}", digest[i]);
  return text;
}

std::string sha256(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.finish();
}

std::string sha256_of_file(const Path& path) {
  Hasher hasher;
  read_pieces(path, [&](std::string_view piece) { hasher.add(piece); });
  return hasher.finish();
}

}  // namespace outspan
