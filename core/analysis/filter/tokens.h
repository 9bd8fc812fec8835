#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/span.h"

namespace outspan {

struct FilterToken {
  enum class Kind { word, quoted, comparison, open, close, all_of, any_of, negation, end };

  Kind kind = Kind::end;
  std::string text;                     // without its quotes
  std::optional<std::string> property;  // what follows the dot in "a model".correct
  Span place;
};

// The last token is `end`. Throws FilterError for a quote that never closes.
std::vector<FilterToken> filter_tokens(std::string_view filter);

}  // namespace outspan
