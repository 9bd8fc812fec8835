#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/files.h"
#include "core/base/names.h"
#include "core/text/tokenizers/parts.h"

namespace outspan {

// What a model folder says about its tokenizer. Readers let the exceptions of a missing key or a wrong type escape.
struct TokenizerSource {
  // A vocabulary has a key for each piece, too many for the ordered Json.
  using Document = nlohmann::json;

  Path folder;
  Path file;       // that holds the vocabulary
  Document whole;  // tokenizer.json, or null
  // tokenizer_config.json, with the tokens that special_tokens_map.json names
  Document settings = Document::object();
  bool settings_rule = true;  // false where Transformers runs tokenizer.json as it is
  bool has_class = true;      // the kind's own template holds, and not that of tokenizer.json

  bool has_whole() const { return !whole.is_null(); }
  // A switch of the settings, if it is given and counts.
  std::optional<bool> flag(const char* key) const;
  // The members of one of tokenizer.json's stages, such as "normalizer": none, itself, or those of its Sequence.
  std::vector<const Document*> components(const char* stage) const;
  // The normaliser of tokenizer.json, unless it is BERT's.
  std::vector<Rewrite> rewrites() const;
  [[noreturn]] void refuse(const std::string& component) const;
};

// The member, or null.
const TokenizerSource::Document& member(const TokenizerSource::Document& object, const char* key);
// The member if it is a string, or else "".
std::string text_of(const TokenizerSource::Document& object, const char* key);

TokenizerSource::Document read_document(const Path& file);
[[noreturn]] void throw_damaged(const Path& file);

// Without their line ends, of either kind.
std::vector<std::string> read_lines(const Path& file);
// By id, from an object that maps pieces to ids.
std::vector<std::string> pieces_of(const TokenizerSource::Document& vocabulary);
// The last id of the piece.
std::optional<TokenId> find_piece(const std::vector<std::string>& pieces, std::string_view piece);

bool has_files(const Path& folder, const Names& files);

}  // namespace outspan
