#include "core/base/names.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace outspan {
namespace {

// Levenshtein distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j]));
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

void add_once(Names& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

std::string join(const Names& names, std::string_view last_word) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : strf(" {} ", last_word);
    text += names[i];
  }
  return text;
}

std::string suggest(std::string_view word, const Names& choices) {
  if (choices.empty()) return "there is nothing to choose from.";
  const auto distance = [&](const std::string& choice) { return edit_distance(word, choice); };
  const std::string& nearest = *std::ranges::min_element(choices, {}, distance);
  if (distance(nearest) <= (word.size() + 2) / 3) return strf("did you mean '{}'?", nearest);
  return strf("use {}.", join(choices));
}

}  // namespace outspan
