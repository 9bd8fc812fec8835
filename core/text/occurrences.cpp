#include "core/text/occurrences.h"

#include <algorithm>
#include <span>

#include "core/text/unicode.h"

namespace outspan {
namespace {

// A run of letters and digits, or any other character but a space.
struct Atom {
  Span span;
  std::string folded;
};

std::vector<Atom> atoms_of(std::string_view text) {
  std::vector<Atom> atoms;
  bool in_word = false;
  for (std::size_t at = 0; at < text.size();) {
    const std::uint32_t begin = at;
    const char32_t character = next_character(text, at);
    const bool wordy = is_letter(character) || is_digit(character);
    if (!is_space(character)) {
      if (!wordy || !in_word) atoms.push_back({{begin, begin}});
      atoms.back().span.end = at;
    }
    in_word = wordy;
  }
  for (Atom& atom : atoms) atom.folded = lowercase(atom.span.of(text));
  return atoms;
}

}  // namespace

std::vector<Span> occurrences(std::string_view text, std::string_view phrase) {
  const std::vector<Atom> atoms = atoms_of(text), wanted = atoms_of(phrase);
  std::vector<Span> found;
  for (std::size_t first = 0; !wanted.empty() && first + wanted.size() <= atoms.size(); ++first) {
    const auto run = std::span(atoms).subspan(first, wanted.size());
    if (std::ranges::equal(run, wanted, {}, &Atom::folded, &Atom::folded))
      found.push_back({run.front().span.begin, run.back().span.end});
  }
  return found;
}

}  // namespace outspan
