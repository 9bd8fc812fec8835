#include "core/text/tokenizers/normalizer.h"

#include <utf8proc.h>

#include <cstdlib>

#include "core/text/offsets.h"
#include "core/text/tokenizers/charsmap.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

std::size_t character_end(std::string_view text, std::size_t at) {
  next_character(text, at);
  return at;
}

// The end of what a reader takes for one character, such as a letter with its accents.
std::size_t grapheme_end(std::string_view text, std::size_t at) {
  if (is_ascii(text[at]) && text[at] != '\r' && (at + 1 == text.size() || is_ascii(text[at + 1]))) return at + 1;
  utf8proc_int32_t state = 0;
  auto before = static_cast<utf8proc_int32_t>(next_character(text, at));
  for (std::size_t next = at; at < text.size(); at = next) {
    const auto character = static_cast<utf8proc_int32_t>(next_character(text, next));
    if (utf8proc_grapheme_break_stateful(before, character, &state)) break;
    before = character;
  }
  return at;
}

// Writes `replacement` for the bytes [begin, end). Characters pair off in order, and extra ones share the last origin.
void substitute(const Normalized& from, std::size_t begin, std::size_t end, std::string_view replacement,
                Normalized& to) {
  for (std::size_t at = 0, next = 0; at < replacement.size(); at = next) {
    next = character_end(replacement, at);
    to.append(replacement.substr(at, next - at), from.origins[begin]);
    if (const std::size_t following = character_end(from.text, begin); following < end) begin = following;
  }
}

// As substitute, but a common ending keeps its origins, as the accents after a composed letter should.
void substitute_head(const Normalized& from, std::size_t begin, std::size_t end, std::string_view replacement,
                     Normalized& to) {
  std::size_t kept = end;
  for (std::size_t at = end, new_at = replacement.size(); new_at > 0; kept = at) {
    const bool same = previous_character(from.text, at) == previous_character(replacement, new_at);
    if (!same || at == begin || new_at == 0) break;
    replacement = replacement.substr(0, new_at);
  }
  substitute(from, begin, kept, replacement, to);
  to.append(from, kept, end);
}

std::string in_form(std::string_view text, utf8proc_option_t form) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes, form);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) throw std::bad_alloc();
  return {bytes, bytes + size};
}

void copy_characters(std::string_view text, Span part, Normalized& result) {
  result.clear();
  text = text.substr(0, part.end);
  for (std::size_t at = part.begin; at < text.size();) {
    const std::size_t begin = at;
    append_character(result.text, next_character(text, at));
    while (result.origins.size() < result.text.size()) result.origins.push_back(span_between(begin, at));
  }
}

}  // namespace

Rewrite unicode_form(const std::string& name) {
  const int direction = name.ends_with('C') ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE;
  const int compatibility = name.starts_with("NFK") ? UTF8PROC_COMPAT : 0;
  const auto form = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | direction | compatibility);
  return {name, [form](const Normalized& from, Normalized& to) {
            const std::string_view text = from.text;
            std::size_t copied = 0;
            for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
              next = grapheme_end(text, at);
              if (next == at + 1) continue;
              const std::string_view grapheme = text.substr(at, next - at);
              const std::string formed = in_form(grapheme, form);
              if (formed == grapheme) continue;
              to.append(from, copied, at);
              substitute_head(from, at, next, formed, to);
              copied = next;
            }
            to.append(from, copied, text.size());
          }};
}

Rewrite lowercasing() {
  return {"Lowercase", [](const Normalized& from, Normalized& to) {
            for (std::size_t at = 0, next = 0; at < from.text.size(); at = next) {
              append_lowercase(to.text, next_character(from.text, next));
              to.origins.resize(to.text.size(), from.origins[at]);
            }
          }};
}

Rewrite stripping(bool left, bool right) {
  return {"Strip", [=](const Normalized& from, Normalized& to) {
            const std::size_t begin = left ? white_space_after(from.text, 0) : 0;
            const std::size_t end = right ? white_space_before(from.text, from.text.size()) : from.text.size();
            if (begin < end) to.append(from, begin, end);
          }};
}

Rewrite replacing(const TextPattern& pattern, const std::string& replacement) {
  return {"Replace", [=](const Normalized& from, Normalized& to) {
            std::size_t copied = 0;
            pattern.for_each_match(from.text, [&](Span match) {
              to.append(from, copied, match.begin);
              to.append(replacement, from.origins[match.end - 1]);
              copied = match.end;
            });
            to.append(from, copied, from.text.size());
          }};
}

Rewrite precompiled(std::string_view charsmap) {
  return {"Precompiled", [map = Charsmap(charsmap)](const Normalized& from, Normalized& to) {
            const std::string_view text = from.text;
            std::size_t copied = 0;
            const auto replace = [&](std::size_t begin, std::size_t end) {
              const auto replacement = map.find(text.substr(begin, end - begin));
              if (!replacement) return false;
              to.append(from, copied, begin);
              substitute(from, begin, end, *replacement, to);
              copied = end;
              return true;
            };
            // The package looks a short grapheme up whole, and any other character by character.
            constexpr std::size_t longest_whole = 5;
            for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
              next = grapheme_end(text, at);
              if ((next - at <= longest_whole && replace(at, next)) || next == at + 1) continue;
              for (; at < next; at = character_end(text, at)) replace(at, character_end(text, at));
            }
            to.append(from, copied, text.size());
          }};
}

void Normalizer::apply(std::string_view text, Span part, Normalized& result) const {
  if (bert) {
    normalize(text, part, *bert, result);
  } else {
    copy_characters(text, part, result);
  }
  thread_local Normalized rewritten;
  for (const Rewrite& rewrite : rewrites) {
    rewritten.clear();
    rewrite.apply(result, rewritten);
    std::swap(result, rewritten);
  }
}

}  // namespace outspan
