#include "core/text/tokenizers/charsmap.h"

#include <cstring>
#include <stdexcept>

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

// The fields of a unit, as the darts-clone library packs them.
std::uint32_t label_of(std::uint32_t unit) {
  return unit & 0x800000FF;
}

std::uint32_t offset_of(std::uint32_t unit) {
  return (unit >> 10) << ((unit & 0x200) != 0 ? 8 : 0);
}

bool ends_key(std::uint32_t unit) {
  return (unit & 0x100) != 0;
}

std::uint32_t value_of(std::uint32_t unit) {
  return unit & 0x7FFFFFFF;
}

}  // namespace

Charsmap::Charsmap(std::string_view bytes) {
  std::uint32_t trie_size = 0;
  if (bytes.size() >= sizeof trie_size) std::memcpy(&trie_size, bytes.data(), sizeof trie_size);
  if (trie_size < sizeof trie_size || trie_size > bytes.size() - sizeof trie_size) throw std::invalid_argument("size");
  bytes.remove_prefix(sizeof trie_size);
  units_.resize(trie_size / sizeof(std::uint32_t));
  std::memcpy(units_.data(), bytes.data(), units_.size() * sizeof(std::uint32_t));
  replacements_ = bytes.substr(trie_size);
  if (find_invalid_utf8(replacements_)) throw std::invalid_argument("replacements");
}

std::optional<std::string_view> Charsmap::find(std::string_view text) const {
  std::uint32_t at = offset_of(units_[0]);
  for (const unsigned char byte : text) {
    at ^= byte;
    if (byte == 0 || at >= units_.size() || label_of(units_[at]) != byte) break;
    const std::uint32_t unit = units_[at];
    at ^= offset_of(unit);
    if (!ends_key(unit) || at >= units_.size()) continue;
    const std::uint32_t begin = value_of(units_[at]);
    if (begin >= replacements_.size() || is_continuation(replacements_[begin])) break;
    return replacements_.c_str() + begin;
  }
  return std::nullopt;
}

}  // namespace outspan
