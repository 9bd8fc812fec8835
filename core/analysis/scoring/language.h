#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/names.h"
#include "core/data/dataset.h"
#include "core/text/scripts.h"

namespace outspan {

// How answers in one language are compared, as the script of that language's benchmark does it.
struct Language {
  enum class Punctuation { none, ascii, all };
  enum class Unit {
    word,
    word_or_han,  // each Chinese character is a word
    character,    // other than a space
    character_or_space
  };

  std::string code;  // empty for the default
  std::string name;
  std::string benchmark;
  Script script = Script::other;
  Punctuation removed = Punctuation::all;
  Names articles;              // removed where they stand as words
  std::string joined_article;  // removed wherever it stands
  std::u32string separators;   // become spaces
  std::string full_stop;       // removed from the end
  Unit unit = Unit::word;      // what F1 counts
  bool always_squad2 = false;  // its script derives from SQuAD 2.0's, whatever the data
};

// SQuAD's rules, then each language's.
std::span<const Language> languages();

// By code, in any case and with or without a region: "zh", "zh-CN". An empty code gives SQuAD's rules.
// Throws InputError, listing the codes, for any other.
const Language& find_language(std::string_view code);

inline const Language& language_of(const Dataset& dataset) {
  return find_language(dataset.language);
}

// For a menu: "Chinese, by MLQA's rules".
std::string caption_of(const Language& language);

// The normal form, in which answers are compared: lower case, no punctuation or articles, single spaces.
std::string normalize_answer(std::string_view text, const Language& language = languages().front());

// The words or characters of a normal form, in order. F1 counts these.
std::vector<std::string_view> units_of(std::string_view normalized, const Language& language);

// Runs of characters between spaces. In Chinese and Japanese, each character of their own scripts is a word.
std::int32_t count_words(std::string_view text, const Language& language = languages().front());

// A warning if the dataset names no language and SQuAD's rules cannot score most of its answers. `how` is the way to
// name one, with "CODE" in the code's place: "--language CODE".
std::optional<std::string> language_warning(const Dataset& dataset, std::string_view how);

}  // namespace outspan
