#pragma once

#include <cstdint>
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
  // A stop word has none, and is nobody's.
  std::vector<std::string_view> synonyms(const std::string& word) const;

 private:
  struct Entry {
    std::vector<std::string> forms;  // the lemma first; empty where one is missing
    std::vector<std::uint32_t> synonyms;
  };
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::uint32_t> entry_of_form_;
};

}  // namespace outspan
