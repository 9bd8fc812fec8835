#include "core/text/tokenizers/normalize.h"

#include <utf8proc.h>

#include <array>
#include <span>

#include "core/text/unicode.h"

namespace outspan {
namespace {

bool is_dropped(char32_t character) {
  if (character == '\t' || character == '\n' || character == '\r') return false;
  const auto kind = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return character == 0xFFFD || kind == UTF8PROC_CATEGORY_CC || kind == UTF8PROC_CATEGORY_CF ||
         kind == UTF8PROC_CATEGORY_CO;
}

void append_space(std::string& text) {
  if (!text.ends_with(' ')) text += ' ';
}

void append_normalized(std::string& text, char32_t character, const Normalization& how) {
  if (is_dropped(character)) return;
  if (is_space(character)) return append_space(text);
  const bool isolated = how.isolate_ideographs && is_ideograph(character);
  if (isolated) append_space(text);
  std::array<utf8proc_int32_t, 8> parts{static_cast<utf8proc_int32_t>(character)};
  const auto count = how.strip_accents
                         ? utf8proc_decompose_char(parts[0], parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr)
                         : 1;
  for (const auto part : std::span(parts).first(count)) {
    if (how.strip_accents && utf8proc_category(part) == UTF8PROC_CATEGORY_MN) continue;
    (how.lowercase ? append_lowercase : append_character)(text, part);
  }
  if (isolated) append_space(text);
}

}  // namespace

void normalize(std::string_view text, Span part, const Normalization& how, Normalized& result) {
  result.clear();
  text = text.substr(0, part.end);
  for (std::size_t at = part.begin; at < text.size();) {
    const auto begin = static_cast<std::uint32_t>(at);
    // Nearly all of English takes this branch, which needs no Unicode tables.
    if (const char byte = text[at]; byte >= ' ' && byte <= '~') {
      ++at;
      if (byte == ' ' && result.text.ends_with(' ')) continue;
      result.text += how.lowercase && byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte;
      result.origins.push_back({begin, begin + 1});
      continue;
    }
    append_normalized(result.text, next_character(text, at), how);
    result.origins.resize(result.text.size(), {begin, static_cast<std::uint32_t>(at)});
  }
}

}  // namespace outspan
