#include "core/text/tokenizer.h"

#include <utf8proc.h>

#include <algorithm>
#include <unordered_map>

#include "core/base/error.h"
#include "core/text/offsets.h"
#include "core/text/tokenizers/vocabulary.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

class PieceIndex {
 public:
  void add(std::string_view piece, TokenId id) {
    if (piece.empty()) return;
    ids_[piece] = id;
    sizes_[first_byte(piece)] = std::max(sizes_[first_byte(piece)], piece.size());
  }

  // The size and id of the longest piece that starts `text`; size 0 if there is none.
  std::pair<std::size_t, TokenId> longest_prefix(std::string_view text) const {
    for (std::size_t size = std::min(text.size(), sizes_[first_byte(text)]); size > 0; --size) {
      if (size < text.size() && is_continuation(text[size])) continue;
      if (const auto found = ids_.find(text.substr(0, size)); found != ids_.end()) return {size, found->second};
    }
    return {};
  }

  // Calls on_piece(begin, end, id) for the pieces that occur in `text`, and between(begin, end) for the rest.
  void split(std::string_view text, auto&& on_piece, auto&& between) const {
    std::size_t begin = 0;
    for (std::size_t at = 0; at < text.size() && !ids_.empty(); ++at) {
      if (sizes_[first_byte(text.substr(at))] == 0) continue;
      const auto [size, id] = longest_prefix(text.substr(at));
      if (size == 0) continue;
      between(begin, at);
      begin = at + size;
      on_piece(at, begin, id);
      at = begin - 1;
    }
    between(begin, text.size());
  }

 private:
  static unsigned char first_byte(std::string_view text) { return text.front(); }

  std::unordered_map<std::string_view, TokenId> ids_;
  std::array<std::size_t, 256> sizes_{};  // of the longest piece that starts with each byte
};

bool is_ascii_alphanumeric(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9');
}

// Spaces and punctuation end a word. BERT counts every ASCII symbol as punctuation, "$" and "+" too.
bool ends_word(std::string_view text, std::size_t& at) {
  if (static_cast<unsigned char>(text[at]) < 0x80) return !is_ascii_alphanumeric(text[at++]);
  const auto kind = utf8proc_category(static_cast<utf8proc_int32_t>(next_character(text, at)));
  return kind >= UTF8PROC_CATEGORY_PC && kind <= UTF8PROC_CATEGORY_PO;
}

void add_token(Tokens& tokens, TokenId id, Span span) {
  tokens.ids.push_back(id);
  tokens.spans.push_back(span);
}

}  // namespace

struct Tokenizer::Model {
  explicit Model(WordPieceVocabulary source);
  TokenId add_special(std::string_view piece);
  void encode_words(const Normalized& normalized, std::size_t begin, std::size_t end, Tokens& tokens) const;
  void encode_word(const Normalized& normalized, std::size_t begin, std::size_t end, Tokens& tokens) const;

  WordPieceVocabulary vocabulary;  // owns the text that the indexes point at
  PieceIndex starts;
  PieceIndex continuations;  // without their "##"
  PieceIndex literal_added;
  PieceIndex normalized_added;
  SpecialIds special;
};

Tokenizer::Model::Model(WordPieceVocabulary source) : vocabulary(std::move(source)) {
  for (TokenId id = 0; id < std::ssize(vocabulary.pieces); ++id) {
    const std::string_view piece = vocabulary.pieces[id];
    if (piece.starts_with("##")) {
      continuations.add(piece.substr(2), id);
    } else {
      starts.add(piece, id);
    }
  }
  special = {add_special("[PAD]"), add_special("[UNK]"), add_special("[CLS]"), add_special("[SEP]"),
             add_special("[MASK]")};
  for (AddedToken& token : vocabulary.added) {
    if (token.normalized) {
      Normalized normalized;
      normalize(token.text, span_between(0, token.text.size()), vocabulary.normalization, normalized);
      token.text = normalized.text;
    }
    (token.normalized ? normalized_added : literal_added).add(token.text, token.id);
  }
}

TokenId Tokenizer::Model::add_special(std::string_view piece) {
  const auto [size, id] = starts.longest_prefix(piece);
  if (size != piece.size()) {
    throw InputError(strf("{} has no {} token; choose a whole BERT or DistilBERT model.", vocabulary.origin, piece));
  }
  literal_added.add(piece, id);
  return id;
}

void Tokenizer::Model::encode_words(const Normalized& normalized, std::size_t begin, std::size_t end,
                                    Tokens& tokens) const {
  const std::string_view text = normalized.text;
  for (std::size_t at = begin, next = begin; at < end; at = next) {
    if (!ends_word(text, next)) continue;
    encode_word(normalized, begin, at, tokens);
    if (text[at] != ' ') encode_word(normalized, at, next, tokens);
    begin = next;
  }
  encode_word(normalized, begin, end, tokens);
}

void Tokenizer::Model::encode_word(const Normalized& normalized, std::size_t begin, std::size_t end,
                                   Tokens& tokens) const {
  const std::string_view text = std::string_view(normalized.text).substr(0, end);
  const bool too_long =
      end - begin > vocabulary.longest_word && count_code_points(text.substr(begin)) > vocabulary.longest_word;
  const std::size_t earlier = tokens.ids.size();
  for (std::size_t at = begin; at < end;) {
    const auto [size, id] = (at == begin ? starts : continuations).longest_prefix(text.substr(at));
    if (size == 0 || too_long) {
      tokens.ids.resize(earlier);
      tokens.spans.resize(earlier);
      return add_token(tokens, special.unknown, normalized.origin(begin, end));
    }
    add_token(tokens, id, normalized.origin(at, at + size));
    at += size;
  }
}

Tokenizer Tokenizer::load(const Path& folder) {
  return Tokenizer(std::make_shared<const Model>(read_vocabulary(folder)));
}

Tokenizer::Tokenizer(std::vector<std::string> pieces, bool lowercase)
    : model_(std::make_shared<const Model>(WordPieceVocabulary{
          .pieces = std::move(pieces), .normalization = {.lowercase = lowercase, .strip_accents = lowercase}})) {}

Tokens Tokenizer::encode(std::string_view text) const {
  Tokens tokens;
  encode(text, tokens);
  return tokens;
}

void Tokenizer::encode(std::string_view text, Tokens& tokens) const {
  thread_local Normalized normalized;
  const auto encode_plain = [&](std::size_t first, std::size_t last) {
    normalize(text, span_between(first, last), model_->vocabulary.normalization, normalized);
    model_->normalized_added.split(
        normalized.text,
        [&](std::size_t begin, std::size_t end, TokenId id) { add_token(tokens, id, normalized.origin(begin, end)); },
        [&](std::size_t begin, std::size_t end) { model_->encode_words(normalized, begin, end, tokens); });
  };
  model_->literal_added.split(
      text, [&](std::size_t begin, std::size_t end, TokenId id) { add_token(tokens, id, span_between(begin, end)); },
      encode_plain);
}

std::size_t Tokenizer::size() const {
  return model_->vocabulary.pieces.size();
}

const std::string& Tokenizer::piece(TokenId id) const {
  return model_->vocabulary.pieces.at(id);
}

const SpecialIds& Tokenizer::special() const {
  return model_->special;
}

bool Tokenizer::is_special(TokenId id) const {
  const SpecialIds& ids = special();
  return id == ids.pad || id == ids.unknown || id == ids.cls || id == ids.separator || id == ids.mask;
}

}  // namespace outspan
