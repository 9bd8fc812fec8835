#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"

namespace outspan {

// What a tokenizer needs of a SentencePiece model.
struct SentencePieceFile {
  struct Piece {
    std::string text;
    float score = 0;
    bool is_unknown = false;
    bool is_control = false;
  };
  std::vector<Piece> pieces;
  std::string charsmap;
  bool is_unigram = true;
  bool has_byte_fallback = false;
};

// The library keeps the charsmap to itself, and would bring Protocol Buffers into the window, so the few fields are
// read here. Throws std::logic_error for a damaged file.
SentencePieceFile read_sentencepiece(const Path& file);

}  // namespace outspan
