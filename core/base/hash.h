#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/files.h"

struct evp_md_ctx_st;

namespace outspan {

// A digest of bytes that arrive in pieces.
class Hasher {
 public:
  enum class Kind { sha256, sha1 };  // the Hub names its small files by their git SHA-1

  explicit Hasher(Kind kind = Kind::sha256);
  void add(std::string_view bytes);
  // Lower-case hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

std::string sha256(std::string_view bytes);
std::string sha256_of_file(const Path& path);

}  // namespace outspan
