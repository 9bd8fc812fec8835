#include "core/text/tokenizer.h"

#include "core/text/offsets.h"
#include "core/text/tokenizers/folder.h"
#include "core/text/tokenizers/kinds.h"
#include "core/text/unicode.h"

namespace outspan {

struct Tokenizer::Model {
  explicit Model(TokenizerParts source)
      : parts(std::move(source)), literal(parts.added, nullptr), normalized(parts.added, &parts.normalizer) {}

  TokenizerParts parts;
  AddedTokenFinder literal;
  AddedTokenFinder normalized;
};

Tokenizer::Tokenizer(TokenizerParts parts) : model_(std::make_shared<const Model>(std::move(parts))) {}

Tokenizer::Tokenizer(std::vector<std::string> pieces, bool lowercase)
    : Tokenizer(wordpiece_of(std::move(pieces), lowercase)) {}

Tokenizer Tokenizer::load(const Path& folder) {
  return Tokenizer(read_tokenizer(folder));
}

Tokens Tokenizer::encode(std::string_view text) const {
  Tokens tokens;
  encode(text, tokens);
  return tokens;
}

// Added tokens are cut out first; what lies between them is normalised, searched for the remaining ones, and segmented.
void Tokenizer::encode(std::string_view text, Tokens& tokens) const {
  thread_local Normalized normalized;
  const TokenizerParts& parts = model_->parts;
  const auto add_whole = [&](TokenId id, Span span) { tokens.add(id, parts.trims_added ? trimmed(span, text) : span); };
  const auto encode_plain = [&](Span plain) {
    parts.normalizer.apply(text, plain, normalized);
    model_->normalized.split(
        normalized.text, [&](TokenId id, Span found) { add_whole(id, normalized.origin(found.begin, found.end)); },
        [&](Span part) { parts.segmenter->encode(normalized, part, tokens); });
  };
  model_->literal.split(text, add_whole, encode_plain);
}

void Tokenizer::complete_spans(std::string_view text, Tokens& tokens) const {
  if (model_->parts.normalizer.rewrites.empty()) return;
  const auto is_late_jamo = [](char32_t character) { return character >= 0x1160 && character <= 0x11FF; };
  std::vector<Span>& spans = tokens.spans;
  for (std::size_t i = spans.size(); i-- > 0;) {
    Span& span = spans[i];
    const bool is_last = i + 1 == spans.size();
    // The bytes of one composed letter may be several tokens, and all of them get its whole span.
    const bool shares_letter = !is_last && spans[i + 1].begin < span.end;
    const std::size_t limit = is_last ? text.size() : shares_letter ? spans[i + 1].end : spans[i + 1].begin;
    for (std::size_t next = span.end; next < limit; span.end = next) {
      const char32_t character = next_character(text, next);
      if (!is_mark(character) && !is_late_jamo(character)) break;
    }
  }
}

std::size_t Tokenizer::size() const {
  return model_->parts.pieces.size();
}

const std::string& Tokenizer::piece(TokenId id) const {
  return model_->parts.pieces.at(id);
}

const SpecialIds& Tokenizer::special() const {
  return model_->parts.special;
}

bool Tokenizer::is_special(TokenId id) const {
  const SpecialIds& ids = special();
  return id == ids.pad || id == ids.unknown || id == ids.cls || id == ids.separator || id == ids.mask;
}

const PairTemplate& Tokenizer::pair_template() const {
  return model_->parts.pair;
}

}  // namespace outspan
