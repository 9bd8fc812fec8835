#include "core/text/tokenizers/added_tokens.h"

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

std::vector<AddedToken> sought(const std::vector<AddedToken>& tokens, const Normalizer* normalizer) {
  std::vector<AddedToken> chosen;
  Normalized normalized;
  for (const AddedToken& token : tokens) {
    if (token.normalized != (normalizer != nullptr)) continue;
    chosen.push_back(token);
    if (!token.normalized) continue;
    normalizer->apply(token.text, span_between(0, token.text.size()), normalized);
    chosen.back().text = normalized.text;
  }
  return chosen;
}

PieceTrie index_of(const std::vector<AddedToken>& tokens) {
  std::vector<PieceTrie::Entry> entries;
  entries.reserve(tokens.size());
  for (const AddedToken& token : tokens) entries.emplace_back(token.text, entries.size());
  return PieceTrie(std::move(entries));
}

bool in_word(char32_t character) {
  return is_letter(character) || is_digit(character) || is_mark(character) || character == '_';
}

bool touches_word(std::string_view text, std::size_t begin, std::size_t end) {
  return (begin > 0 && in_word(previous_character(text, begin))) ||
         (end < text.size() && in_word(next_character(text, end)));
}

}  // namespace

AddedTokenFinder::AddedTokenFinder(const std::vector<AddedToken>& tokens, const Normalizer* normalizer)
    : tokens_(sought(tokens, normalizer)), indexes_(index_of(tokens_)) {}

void AddedTokenFinder::split(std::string_view text, const std::function<void(TokenId, Span)>& on_token,
                             const std::function<void(Span)>& between) const {
  std::size_t done = 0;
  for (std::size_t at = 0, next = 0; at < text.size() && !indexes_.empty(); at = next) {
    next = at + 1;
    if (!indexes_.may_start(text[at])) continue;
    const auto [size, index] = indexes_.longest_prefix(text.substr(at));
    if (size == 0) continue;
    const AddedToken& token = tokens_[index];
    next = at + size;
    if (token.single_word && touches_word(text, at, next)) continue;
    const std::size_t begin = token.takes_left_spaces ? std::clamp(done, white_space_before(text, at), at) : at;
    const std::size_t end = token.takes_right_spaces ? white_space_after(text, next) : next;
    if (done < begin) between(span_between(done, begin));
    on_token(token.id, span_between(begin, end));
    done = end;
  }
  if (done < text.size()) between(span_between(done, text.size()));
}

}  // namespace outspan
