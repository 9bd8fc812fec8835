#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace outspan {

// One member's answer to one question.
struct Ballot {
  std::uint64_t key = 0;  // of its normal form; 0 if the member gave none
  std::optional<float> probability;
};

// The ballots for one answer.
struct Tally {
  std::size_t first = 0;  // the earliest member that gave it
  std::size_t votes = 0;
  double probability = 0;  // summed
};

// The answers given, winner first, by the rule that ensemble.h states.
std::vector<Tally> count_ballots(std::span<const Ballot> ballots);

}  // namespace outspan
