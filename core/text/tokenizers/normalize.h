#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace outspan {

// The switches of BERT's normaliser.
struct Normalization {
  bool lowercase = true;
  bool strip_accents = true;
  bool isolate_ideographs = true;

  bool operator==(const Normalization&) const = default;
};

// A rewritten text that remembers where each byte came from.
struct Normalized {
  std::string text;
  std::vector<Span> origins;

  // Of the bytes [begin, end), which must not be empty.
  Span origin(std::size_t begin, std::size_t end) const { return {origins[begin].begin, origins[end - 1].end}; }

  void clear() {
    text.clear();
    origins.clear();
  }
  // Adds bytes that all came from `origin`.
  void append(std::string_view bytes, Span origin) {
    text += bytes;
    origins.resize(text.size(), origin);
  }
  // Adds the bytes [begin, end) of another text as they are.
  void append(const Normalized& other, std::size_t begin, std::size_t end) {
    text.append(other.text, begin, end - begin);
    origins.insert(origins.end(), other.origins.begin() + begin, other.origins.begin() + end);
  }
};

// Rewrites `part` of the text into `result`, without control characters and with each run of spaces as one " ".
void normalize(std::string_view text, Span part, const Normalization& how, Normalized& result);

}  // namespace outspan
