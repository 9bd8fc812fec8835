#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/names.h"

namespace outspan {

enum class Augmentation { words, synonyms, back_translation, questions };
inline Names names_of(Augmentation) {
  return {"words", "synonyms", "back-translation", "questions"};
}

// The defaults are the papers': `words` is paper 1's section 3.2, `synonyms` paper 2's section 5.3.
struct AugmentSettings {
  Augmentation method = Augmentation::words;
  std::optional<int> copies;  // 2 for synonyms, else 1
  std::uint64_t seed = 42;
  double passages = 1;  // share of the passages that get copies

  std::optional<double> replace;  // share of the words: 0.15 for words, 0.2 for synonyms
  double insert = 0.15;           // this and the next three apply to `words` only
  double remove = 0;
  int swaps = 2;
  std::optional<double> swap_share;  // takes the place of `swaps`

  std::string forward = "Helsinki-NLP/opus-mt-en-fr";
  std::string backward = "Helsinki-NLP/opus-mt-fr-en";
  std::string language = "French";  // for translators that take a prompt, such as T5
  int beams = 4;
  std::optional<double> temperature;  // samples instead of searching
  int max_tokens = 64;

  bool operator==(const AugmentSettings&) const = default;
};

}  // namespace outspan
