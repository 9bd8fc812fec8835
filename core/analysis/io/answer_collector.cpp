#include <algorithm>

#include "core/analysis/io/answer_readers.h"

namespace outspan {

bool AnswerCollector::add(const std::string& id, std::vector<Offer> offers) {
  if (offers.empty()) return true;
  const bool follows_itself = id == last_id_;
  last_id_ = id;
  std::vector<Offer>& known = offers_[id];
  if (known.empty()) {
    known = std::move(offers);
    return true;
  }
  if (!std::ranges::search(known, offers).empty()) return true;
  const std::optional<double> lowest = known.back().score;
  const std::optional<double> next = offers.front().score;
  const bool ranked = lowest && next && *next <= *lowest;
  if (!follows_itself || !ranked) return false;
  std::ranges::move(offers, std::back_inserter(known));
  return true;
}

bool AnswerCollector::add_scores(const std::string& id, const std::vector<std::optional<double>>& scores) {
  const auto found = offers_.find(id);
  if (found == offers_.end()) return false;
  std::vector<Offer>& offers = found->second;
  for (std::size_t i = 0; i < std::min(offers.size(), scores.size()); ++i) offers[i].score = scores[i];
  return true;
}

// Logits fall between 0 and 1 now and then, so a file's scores are judged together. A few may exceed 1: rounding
// causes that, and so does adding up an answer's probabilities over a long passage's windows.
bool AnswerCollector::scores_are_probabilities() const {
  std::size_t scores = 0;
  std::size_t above_one = 0;
  for (const auto& [id, offers] : offers_) {
    for (const Offer& offer : offers) {
      if (!offer.score) continue;
      if (*offer.score < 0) return false;
      ++scores;
      above_one += *offer.score > 1.01;
    }
  }
  return 10 * above_one <= scores;
}

AnswerSet AnswerCollector::finish() const {
  AnswerSet set{.name = name_, .scores_left_out = !scores_are_probabilities()};
  for (const auto& [id, offers] : offers_) {
    std::vector<Candidate>& candidates = set.by_id[id].candidates;
    for (const Offer& offer : offers) {
      if (offer.start) set.starts[{id, candidates.size()}] = *offer.start;
      Candidate& candidate = candidates.emplace_back(offer.text);
      if (offer.score && !set.scores_left_out) candidate.probability = static_cast<float>(std::min(*offer.score, 1.0));
    }
  }
  return set;
}

}  // namespace outspan
