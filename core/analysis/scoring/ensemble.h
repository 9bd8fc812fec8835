#pragma once

#include <string>
#include <vector>

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/language.h"

namespace outspan {

struct Member {
  std::string name;
  Predictions predictions;  // every member's are for the same questions
};

// The answer that most members give, compared in normal form. A tie goes to the answer whose voters' probabilities
// have the larger sum (if every voter states one), and then to the member listed first. A member without a prediction
// does not vote. The candidates are the answers given, each with its share of the votes as its probability.
Predictions majority_vote(const std::vector<Member>& members, const Language& language = languages().front());

// The spans in order of their mean probability over the members. Throws InputError if a member has no probabilities.
Predictions sum_probabilities(const std::vector<Member>& members);

}  // namespace outspan
