#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/names.h"

// A behavioural test: an edit that is made to each question or its passage, to see whether a model's answer survives.

namespace outspan {

enum class Rewritten { question, passage, both };
inline Names names_of(Rewritten) {
  return {"question", "passage", "both"};
}

// A user's own edit.
struct RewriteRule {
  std::string find;  // whole words in any letter case, or a regular expression if `regex`
  std::string replace;
  Rewritten in = Rewritten::question;
  bool regex = false;

  bool operator==(const RewriteRule&) const = default;
};

struct Probe {
  std::string name;  // of a built-in test, or the user's name for `rule`
  std::optional<RewriteRule> rule;
  std::uint64_t seed = 42;
  std::optional<std::int64_t> questions;  // the most that are taken from a dataset

  bool operator==(const Probe&) const = default;
};

}  // namespace outspan
