#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/text/span.h"

namespace outspan {

// A regular expression over Unicode text. Safe to share by threads.
class TextPattern {
 public:
  // Throws std::invalid_argument if it does not compile.
  explicit TextPattern(const std::string& expression, bool literal = false);

  // Calls visit(span) for each match that is not empty, in order. The text must be valid UTF-8.
  void for_each_match(std::string_view text, const std::function<void(Span)>& visit) const;

 private:
  std::shared_ptr<void> code_;
};

}  // namespace outspan
