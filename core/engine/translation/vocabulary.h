#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/files.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace outspan::translation {

// A translator's text as tokens. SentencePiece cuts it; the pieces' ids are its own for T5, and vocab.json's for
// Marian.
class Vocabulary {
 public:
  explicit Vocabulary(const Path& folder);
  ~Vocabulary();

  // T5 is told what to do in words.
  bool takes_prompt() const { return takes_prompt_; }
  // The files that it was read from.
  const std::vector<Path>& files() const { return files_; }
  std::size_t size() const { return pieces_.size(); }
  std::optional<std::int64_t> id_of(const std::string& piece) const;

  std::size_t count(std::string_view text) const { return cut(text).size(); }
  // Both give nothing where a character would be lost as an unknown token. Neither deals with the end token.
  std::optional<std::vector<std::int64_t>> encode(std::string_view text) const;
  std::optional<std::string> decode(const std::vector<std::int64_t>& ids) const;

 private:
  std::vector<std::string> cut(std::string_view text) const;

  bool takes_prompt_;
  std::vector<Path> files_;
  std::unique_ptr<sentencepiece::SentencePieceProcessor> cutter_;
  std::vector<std::string> pieces_;
  std::unordered_map<std::string, std::int64_t> ids_;
};

}  // namespace outspan::translation
