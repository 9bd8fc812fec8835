#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace outspan {

using Names = std::vector<std::string>;

// Appends the name unless it is there.
void add_once(Names& names, const std::string& name);

// "a", "a or b", "a, b or c".
std::string join(const Names& names, std::string_view last_word = "or");

// "did you mean 'lr'?" if one choice is close to `word`, else "use a, b or c."
std::string suggest(std::string_view word, const Names& choices);

// An enum that users name declares `Names names_of(Enum)` beside it, in the order of its values.
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
std::string name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

// Throws InputError with a suggestion for an unknown name.
template <NamedEnum Enum>
Enum named(std::string_view name) {
  const Names names = names_of(Enum{});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  throw InputError(strf("'{}' is not a choice here; {}", name, suggest(name, names)));
}

}  // namespace outspan
