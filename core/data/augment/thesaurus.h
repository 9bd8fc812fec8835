#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/files.h"

namespace outspan {

// WordNet's synonyms, from the table that packaging/make_synonyms.py writes and describes.
class Thesaurus {
 public:
  // The shipped table, read on first use.
  static const Thesaurus& shipped();
  explicit Thesaurus(const Path& table);

  // For a lower-case word, in its commonest part of speech and inflected as it is: "bought" gives "purchased".
  // After "the" and its like it is not taken for a verb. A stop word has none, and is nobody's.
  std::vector<std::string_view> synonyms(const std::string& word, std::string_view word_before = "") const;

 private:
  struct Entry {
    std::vector<std::string> forms;  // the lemma first; empty where one is missing
    std::vector<std::uint32_t> synonyms;
  };
  struct Readings {
    std::uint32_t commonest = 0;
    std::optional<std::uint32_t> not_verb;
  };
  std::vector<Entry> entries_;
  std::unordered_map<std::string, Readings> entries_of_form_;
};

}  // namespace outspan
