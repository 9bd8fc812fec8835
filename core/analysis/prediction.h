#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tuple>
#include "core/base/names.h"
#include "core/text/span.h"

namespace outspan {

// `cs224n` keeps the course's inability to give a one-token answer, so that scores compare with the papers'.
enum class Decoder { standard, cs224n };
inline Names names_of(Decoder) {
  return {"standard", "cs224n"};
}

struct Candidate {
  std::string text;                  // empty for "no answer"
  std::optional<Span> span;          // absent for "no answer", and for imported text that is not in the passage
  std::optional<float> probability;  // absent for imported text
  bool operator==(const Candidate&) const = default;
};

struct Vote {
  std::string member;
  std::string text;
  bool operator==(const Vote&) const = default;
};

struct Prediction {
  std::vector<Candidate> candidates;  // best first; empty if the model gave no prediction
  std::vector<Vote> votes;            // of an ensemble's members
  bool ambiguous = false;             // imported text that occurs more than once in the passage
  bool gold_out_of_reach = false;     // the decoder could not have given any gold span, whatever the logits
  // The log of the softmax's denominator, with which answers from different passages compare. No file keeps it.
  double log_total = 0;

  bool missing() const { return candidates.empty(); }
  bool operator==(const Prediction& other) const {
    return std::tie(candidates, votes, ambiguous, gold_out_of_reach) ==
           std::tie(other.candidates, other.votes, other.ambiguous, other.gold_out_of_reach);
  }
};

// One for each question of a dataset, in the same order.
using Predictions = std::vector<Prediction>;

}  // namespace outspan
