#include "core/analysis/scoring/ensemble.h"

#include <algorithm>

#include "core/analysis/scoring/score.h"
#include "core/analysis/scoring/tally.h"

namespace outspan {
namespace {

std::size_t question_count(const std::vector<Member>& members) {
  if (members.empty()) throw InputError("An ensemble has no members; name at least one.");
  for (const Member& member : members) {
    if (member.predictions.size() != members.front().predictions.size()) {
      throw Error(strf("{} and {} answered different questions, so they cannot be combined.", members.front().name,
                       member.name));
    }
  }
  return members.front().predictions.size();
}

std::vector<Vote> votes_on(const std::vector<Member>& members, std::size_t question) {
  std::vector<Vote> votes;
  for (const Member& member : members) {
    const Prediction& prediction = member.predictions[question];
    if (!prediction.missing()) votes.push_back({member.name, prediction.candidates.front().text});
  }
  return votes;
}

}  // namespace

std::vector<Tally> count_ballots(std::span<const Ballot> ballots) {
  std::vector<Tally> tallies;
  const bool weighed = std::ranges::all_of(ballots, [](const Ballot& b) { return b.key == 0 || b.probability; });
  for (std::size_t member = 0; member < ballots.size(); ++member) {
    const Ballot& ballot = ballots[member];
    if (ballot.key == 0) continue;
    auto tally = std::ranges::find(tallies, ballot.key, [&](const Tally& t) { return ballots[t.first].key; });
    if (tally == tallies.end()) tally = tallies.insert(tally, {member});
    ++tally->votes;
    if (weighed) tally->probability += *ballot.probability;
  }
  std::ranges::sort(tallies, [](const Tally& a, const Tally& b) {
    return std::tie(b.votes, b.probability, a.first) < std::tie(a.votes, a.probability, b.first);
  });
  return tallies;
}

Predictions majority_vote(const std::vector<Member>& members, const Language& language) {
  Predictions voted(question_count(members));
  for (std::size_t question = 0; question < voted.size(); ++question) {
    std::vector<Ballot> ballots(members.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Prediction& prediction = members[i].predictions[question];
      if (prediction.missing()) continue;
      const Candidate& best = prediction.candidates.front();
      ballots[i] = {text_key(normalize_answer(best.text, language)), best.probability};
    }
    Prediction& result = voted[question];
    result.votes = votes_on(members, question);
    for (const Tally& tally : count_ballots(ballots)) {
      const Prediction& source = members[tally.first].predictions[question];
      if (result.missing()) {
        result.ambiguous = source.ambiguous;
        result.gold_out_of_reach = source.gold_out_of_reach;
      }
      result.candidates.push_back(source.candidates.front());
      result.candidates.back().probability = static_cast<float>(tally.votes) / static_cast<float>(members.size());
    }
  }
  return voted;
}

Predictions sum_probabilities(const std::vector<Member>& members) {
  Predictions summed(question_count(members));
  for (std::size_t question = 0; question < summed.size(); ++question) {
    Prediction& result = summed[question];
    result.votes = votes_on(members, question);
    result.gold_out_of_reach = true;
    std::size_t longest = 0;
    for (const Member& member : members) {
      const Prediction& prediction = member.predictions[question];
      result.gold_out_of_reach &= prediction.gold_out_of_reach;
      longest = std::max(longest, prediction.candidates.size());
      for (const Candidate& candidate : prediction.candidates) {
        if (!candidate.probability) {
          throw InputError(strf("{} has no probabilities to sum; use a majority vote, or n-best files.", member.name));
        }
        auto same = std::ranges::find_if(result.candidates, [&](const Candidate& other) {
          return other.span == candidate.span && other.text == candidate.text;
        });
        if (same == result.candidates.end()) same = result.candidates.insert(same, {candidate.text, candidate.span, 0});
        *same->probability += *candidate.probability / static_cast<float>(members.size());
      }
    }
    std::ranges::stable_sort(result.candidates, std::greater(), [](const Candidate& c) { return *c.probability; });
    result.candidates.resize(std::min(longest, result.candidates.size()));
  }
  return summed;
}

}  // namespace outspan
