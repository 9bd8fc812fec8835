#include "core/text/scripts.h"

#include <utf8proc.h>

#include "core/text/unicode.h"

namespace outspan {
namespace {

struct Block {
  char32_t first;
  char32_t last;
  Script script;
};

constexpr Block blocks[] = {{0x0600, 0x06FF, Script::arabic},
                            {0x0900, 0x097F, Script::devanagari},
                            {0x0E00, 0x0EFF, Script::south_east_asian},
                            {0x1000, 0x109F, Script::south_east_asian},
                            {0x1100, 0x11FF, Script::hangul},
                            {0x1780, 0x17FF, Script::south_east_asian},
                            {0x3041, 0x30FA, Script::kana},
                            {0x30FC, 0x30FF, Script::kana},
                            {0xAC00, 0xD7AF, Script::hangul},
                            {0xFF66, 0xFF9F, Script::kana}};

}  // namespace

Script script_of(char32_t character) {
  for (const Block& block : blocks) {
    if (character < block.first) break;
    if (character <= block.last) return block.script;
  }
  return is_ideograph(character) ? Script::han : Script::other;
}

Script script_of(std::string_view text) {
  Script first = Script::other;
  for (std::size_t at = 0; at < text.size();) {
    const Script script = script_of(next_character(text, at));
    if (script == Script::kana) return script;
    if (first == Script::other) first = script;
  }
  return first;
}

bool is_unicode_punctuation(char32_t character) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

}  // namespace outspan
