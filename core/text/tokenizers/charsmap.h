#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace outspan {

// SentencePiece's table of replacements: the size of a double-array trie, the trie, and texts that end in NUL.
class Charsmap {
 public:
  // Throws std::invalid_argument if the table is cut short.
  explicit Charsmap(std::string_view bytes);

  // The replacement for the shortest key that starts `text`, which is the one that the `tokenizers` package takes.
  std::optional<std::string_view> find(std::string_view text) const;

 private:
  std::vector<std::uint32_t> units_;
  std::string replacements_;
};

}  // namespace outspan
