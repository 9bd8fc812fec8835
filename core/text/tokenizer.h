#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/files.h"
#include "core/text/span.h"

namespace outspan {

using TokenId = std::int32_t;

struct Tokens {
  std::vector<TokenId> ids;
  std::vector<Span> spans;  // in the original text, before any normalisation

  void add(TokenId id, Span span) {
    ids.push_back(id);
    spans.push_back(span);
  }
};

struct SpecialIds {
  TokenId pad = 0;
  TokenId unknown = 0;
  TokenId cls = 0;
  TokenId separator = 0;
  TokenId mask = 0;
};

// A model reads `cls question between passage separator`, or `cls passage separator` without a question.
struct PairTemplate {
  std::vector<TokenId> between;  // one separator for BERT, two for RoBERTa
  int passage_type = 1;          // token type of what follows `between`; all before has type 0
};

struct TokenizerParts;

// A model's tokenizer, with the ids and offsets of the `tokenizers` package. Cheap to copy, and safe to share by
// threads. tokenizers/kinds.cpp lists the kinds.
class Tokenizer {
 public:
  // From a model folder. Throws InputError, naming the component, for a tokenizer that it cannot follow exactly.
  static Tokenizer load(const Path& folder);
  // BERT's WordPiece. A piece's id is its index. [PAD], [UNK], [CLS], [SEP] and [MASK] must be among them.
  Tokenizer(std::vector<std::string> pieces, bool lowercase);

  // Without the tokens of the template. A span holds whole characters, so the tokens of one character share it. It may
  // include the space before a word, or be empty.
  Tokens encode(std::string_view text) const;
  // Adds to the end of `tokens`.
  void encode(std::string_view text, Tokens& tokens) const;

  // The package gives a letter that was composed of several characters the span of the first alone. This adds the rest,
  // so that an answer keeps its last accent. WordPiece composes nothing.
  void complete_spans(std::string_view text, Tokens& tokens) const;

  std::size_t size() const;
  const std::string& piece(TokenId id) const;
  const SpecialIds& special() const;
  bool is_special(TokenId id) const;
  const PairTemplate& pair_template() const;

 private:
  struct Model;
  explicit Tokenizer(TokenizerParts parts);
  std::shared_ptr<const Model> model_;
};

}  // namespace outspan
