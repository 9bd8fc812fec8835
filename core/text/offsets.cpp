#include "core/text/offsets.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstring>

#include "core/base/error.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::uint32_t mark_every = 32;  // code points

// The first byte from `at` on that is not ASCII, or the text's size.
std::size_t skip_ascii(std::string_view text, std::size_t at) {
  for (std::uint64_t eight = 0; at + sizeof eight <= text.size(); at += sizeof eight) {
    std::memcpy(&eight, text.data() + at, sizeof eight);
    if (eight & 0x8080808080808080) break;
  }
  while (at < text.size() && static_cast<unsigned char>(text[at]) < 0x80) ++at;
  return at;
}

}  // namespace

Offsets::Offsets(std::string_view text) : text_(text) {
  if (skip_ascii(text, 0) == text.size()) return;
  for (Position at; at.byte < text.size(); at = after(at)) {
    if (at.code_point % mark_every == 0) marks_.push_back(at);
  }
}

Offsets::Position Offsets::after(Position at) const {
  std::uint32_t end = at.byte + 1;
  while (end < text_.size() && is_continuation(text_[end])) ++end;
  return {end, at.code_point + 1, at.utf16 + (end - at.byte == 4 ? 2 : 1)};
}

Offsets::Position Offsets::find(std::uint32_t Position::* unit, std::size_t value) const {
  if (marks_.empty()) {
    const auto at = static_cast<std::uint32_t>(std::min(value, text_.size()));
    return {at, at, at};
  }
  const auto before = [unit](std::size_t wanted, const Position& mark) { return wanted < mark.*unit; };
  Position at = *std::prev(std::upper_bound(marks_.begin(), marks_.end(), value, before));
  while (at.byte < text_.size()) {
    const Position next = after(at);
    if (next.*unit > value) break;
    at = next;
  }
  return at;
}

std::uint32_t Offsets::code_point_of_byte(std::size_t byte) const {
  return find(&Position::byte, byte).code_point;
}

std::uint32_t Offsets::byte_of_code_point(std::size_t code_point) const {
  return find(&Position::code_point, code_point).byte;
}

std::uint32_t Offsets::utf16_of_byte(std::size_t byte) const {
  return find(&Position::byte, byte).utf16;
}

std::uint32_t Offsets::byte_of_utf16(std::size_t unit) const {
  return find(&Position::utf16, unit).byte;
}

std::size_t count_code_points(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation);
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::size_t at = skip_ascii(text, 0); at < text.size(); at = skip_ascii(text, at)) {
    utf8proc_int32_t character = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                       static_cast<utf8proc_ssize_t>(text.size() - at), &character);
    if (size <= 0) return at;
    at += size;
  }
  return std::nullopt;
}

std::string_view utf8_text(std::string_view bytes, const std::string& origin) {
  // English in UTF-16 passes for UTF-8 with a NUL after each letter.
  const std::size_t fault = std::min(find_invalid_utf8(bytes).value_or(bytes.size()), bytes.find('\0'));
  if (fault < bytes.size()) {
    const char* remedy = bytes[fault] == 0 ? "remove the NUL byte there, or save it" : "save it";
    throw InputError(strf("{} is not UTF-8 text at line {}; {} again with the UTF-8 encoding.", origin,
                          std::ranges::count(bytes.substr(0, fault), '\n') + 1, remedy));
  }
  constexpr std::string_view order_mark = "\xEF\xBB\xBF";
  return bytes.starts_with(order_mark) ? bytes.substr(order_mark.size()) : bytes;
}

}  // namespace outspan
