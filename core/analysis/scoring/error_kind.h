#pragma once

#include <cstdint>
#include <string>

#include "core/base/names.h"

namespace outspan {

// What became of one model's answer to one question. docs/analyse.md defines each.
enum class ErrorKind : std::uint8_t {
  correct,
  too_long,
  too_short,
  overlapping,
  same_sentence,
  earlier_sentence,
  later_sentence,
  out_of_reach,
  abstained,       // gave no answer to a question that has one
  should_abstain,  // answered a question that has none
  not_in_passage,
  missing,
  unlabelled,
};

// As filters spell them.
inline Names names_of(ErrorKind) {
  return {"correct",          "too_long",       "too_short",    "overlapping", "same_sentence",
          "earlier_sentence", "later_sentence", "out_of_reach", "abstained",   "should_abstain",
          "not_in_passage",   "missing",        "unlabelled"};
}

inline constexpr std::size_t error_kind_count = static_cast<std::size_t>(ErrorKind::unlabelled) + 1;

// For people: "Too long", "Earlier sentence".
std::string label_of(ErrorKind kind);

}  // namespace outspan
