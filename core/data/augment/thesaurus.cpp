#include "core/data/augment/thesaurus.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "core/base/error.h"
#include "core/base/install.h"
#include "core/text/english.h"

namespace outspan {
namespace {

constexpr std::size_t verb_forms = 5;

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(text, separator)) {
    if (!part.empty()) parts.emplace_back(part.begin(), part.end());
  }
  return parts;
}

bool is_determiner(std::string_view word) {
  static const auto determiners = split("a an the my your his its our their every", ' ');
  return std::ranges::find(determiners, word) != determiners.end();
}

// "1ies" cuts one letter from the lemma and adds "ies".
std::string decode_form(std::string_view lemma, std::string_view code) {
  std::size_t cut = 0;
  const auto [ending, error] = std::from_chars(code.begin(), code.end(), cut);
  if (error != std::errc()) return "";
  return std::string(lemma.substr(0, lemma.size() - cut)).append(ending, code.end());
}

}  // namespace

const Thesaurus& Thesaurus::shipped() {
  static const Thesaurus thesaurus(required_resource("synonyms/synonyms.txt"));
  return thesaurus;
}

Thesaurus::Thesaurus(const Path& table) {
  const std::string text = read_file(table);
  const std::vector<std::string_view> lines = split(text, '\n');
  entries_of_form_.reserve(3 * lines.size());
  for (const std::string_view line : lines) {
    const std::size_t tab = std::min(line.find('\t'), line.size());
    Entry entry;
    for (const std::string_view code : split(line.substr(0, tab), ' ')) {
      entry.forms.push_back(entry.forms.empty() ? std::string(code) : decode_form(entry.forms.front(), code));
    }
    const auto index = static_cast<std::uint32_t>(entries_.size());
    for (const std::string& form : entry.forms) {
      Readings& readings = entries_of_form_.try_emplace(form, Readings{index}).first->second;
      if (!readings.not_verb && entry.forms.size() != verb_forms) readings.not_verb = index;
    }
    for (const std::string_view number : split(line.substr(std::min(tab + 1, line.size())), ' ')) {
      std::uint32_t other = UINT32_MAX;
      std::from_chars(number.begin(), number.end(), other);
      if (other >= lines.size()) throw Error(strf("{} is damaged; install Outspan again.", table.string()));
      entry.synonyms.push_back(other);
    }
    entries_.push_back(std::move(entry));
  }
}

std::vector<std::string_view> Thesaurus::synonyms(const std::string& word, std::string_view word_before) const {
  const auto found = entries_of_form_.find(word);
  if (found == entries_of_form_.end() || word.empty() || is_stop_word(word)) return {};
  const auto reading = is_determiner(word_before) ? found->second.not_verb : found->second.commonest;
  if (!reading) return {};
  const Entry& entry = entries_[*reading];
  const std::size_t first_form = std::ranges::find(entry.forms, word) - entry.forms.begin();
  std::vector<std::string_view> synonyms;
  for (const std::uint32_t index : entry.synonyms) {
    const std::vector<std::string>& forms = entries_[index].forms;
    const std::string& synonym = forms.at(first_form);
    // "started" may be a past or a participle, so "began" and "begun" could each be wrong in its place.
    bool fits = !synonym.empty() && synonym != word && !is_stop_word(synonym);
    for (std::size_t form = first_form; form < entry.forms.size(); ++form) {
      fits = fits && (entry.forms[form] != word || forms.at(form) == synonym);
    }
    if (fits) synonyms.push_back(synonym);
  }
  return synonyms;
}

}  // namespace outspan
