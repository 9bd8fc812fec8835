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
};

struct SpecialIds {
  TokenId pad = 0;
  TokenId unknown = 0;
  TokenId cls = 0;
  TokenId separator = 0;
  TokenId mask = 0;
};

// BERT's tokenizer, with the ids and offsets of the `tokenizers` package. Cheap to copy, and safe to share by threads.
class Tokenizer {
 public:
  // From a model folder's tokenizer.json, or else its vocab.txt and tokenizer_config.json. Throws InputError.
  static Tokenizer load(const Path& folder);
  // A piece's id is its index. [PAD], [UNK], [CLS], [SEP] and [MASK] must be among them.
  Tokenizer(std::vector<std::string> pieces, bool lowercase);

  // Without [CLS] and [SEP].
  Tokens encode(std::string_view text) const;
  // Adds to the end of `tokens`.
  void encode(std::string_view text, Tokens& tokens) const;

  std::size_t size() const;
  const std::string& piece(TokenId id) const;
  const SpecialIds& special() const;
  bool is_special(TokenId id) const;

  struct Model;

 private:
  explicit Tokenizer(std::shared_ptr<const Model> model) : model_(std::move(model)) {}
  std::shared_ptr<const Model> model_;
};

}  // namespace outspan
