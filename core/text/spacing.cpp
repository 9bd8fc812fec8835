#include "core/text/spacing.h"

#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

struct SingleSpaced {
  std::string text;
  std::vector<std::uint32_t>
      origins;  // of each byte and of the end, in the original; a space's is where its run starts
};

SingleSpaced single_spaced(std::string_view original) {
  const Span words = trimmed(span_between(0, original.size()), original);
  SingleSpaced spaced;
  for (std::size_t at = words.begin; at < words.end;) {
    const std::size_t after_run = is_continuation(original[at]) ? at : white_space_after(original, at);
    spaced.origins.push_back(static_cast<std::uint32_t>(at));
    spaced.text += after_run > at ? ' ' : original[at];
    at = std::max(after_run, at + 1);
  }
  spaced.origins.push_back(words.end);
  return spaced;
}

}  // namespace

void encode_spaced(const Tokenizer& tokenizer, std::string_view text, Spacing spacing, Tokens& tokens) {
  const auto encode = [&](std::string_view seen) {
    tokens.ids.clear();
    tokens.spans.clear();
    tokenizer.encode(seen, tokens);
    tokenizer.complete_spans(seen, tokens);
  };
  if (spacing == Spacing::kept) return encode(text);
  const SingleSpaced spaced = single_spaced(text);
  encode(spaced.text);
  for (Span& span : tokens.spans) span = {spaced.origins[span.begin], spaced.origins[span.end]};
}

}  // namespace outspan
