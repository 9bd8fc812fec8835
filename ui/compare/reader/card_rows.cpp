#include "ui/compare/reader/card_rows.h"

#include <algorithm>

#include "core/analysis/scoring/score.h"
#include "ui/common/text.h"

namespace outspan {
namespace {

constexpr std::size_t top_candidates = 5;

QString one_line(const std::string& text) {
  return text.empty() ? "(no answer)" : qs(text).simplified();
}

QString percent(double share) {
  return share < 0.005 ? "<1%" : QString::number(100 * share, 'f', 0) + "%";
}

bool is_gold(const Reading& reading, const Candidate& candidate) {
  return gold_rank(reading.question, {.candidates = {candidate}}, find_language(reading.language)).has_value();
}

QString agreement(const Reading& reading, const ModelAnswer& answer) {
  QStringList others;
  for (const ModelAnswer& other : reading.answers) {
    if (&other != &answer && other.judged.key == answer.judged.key) others << other.mark.letter();
  }
  return others.isEmpty() ? "No other model agrees" : "Agrees with " + others.join(", ");
}

void add_details(const Reading& reading, const ModelAnswer& answer, std::vector<CardRow>& rows) {
  const Judged& judged = answer.judged;
  QStringList figures;
  if (judged.labelled) {
    figures << QString("EM %1").arg(judged.correct() ? 100 : 0) << QString("F1 %1").arg(judged.f1, 0, 'f', 0);
  } else if (reading.answers.size() > 1) {
    figures << agreement(reading, answer);
  }
  if (judged.confidence()) figures << "confidence " + percent(*judged.confidence());
  const std::size_t candidates = answer.prediction.candidates.size();
  if (judged.labelled && !judged.correct() && candidates > 1) {
    const std::optional<int> rank = gold_rank(reading.question, answer.prediction, find_language(reading.language));
    figures << (rank ? QString("gold ranks %1").arg(*rank) : QString("gold not in top %1").arg(candidates));
  }
  if (!figures.isEmpty()) rows.push_back({.text = figures.join(" · ")});

  if (judged.ambiguous) rows.push_back({.text = "Occurs more than once; the dashed place is a guess."});
  if (!judged.span() && !answer.prediction.candidates.front().text.empty()) {
    rows.push_back({.text = "Not found in the passage, so not underlined."});
  }
}

void add_candidates(const Reading& reading, const Prediction& prediction, std::vector<CardRow>& rows) {
  for (std::size_t rank = 0; rank < std::min(top_candidates, prediction.candidates.size()); ++rank) {
    const Candidate& candidate = prediction.candidates[rank];
    rows.push_back({.kind = CardRow::Kind::candidate,
                    .text = one_line(candidate.text),
                    .aside = candidate.probability ? percent(*candidate.probability) : QString(),
                    .span = candidate.span,
                    .bar = candidate.probability.value_or(0),
                    .gold = is_gold(reading, candidate)});
  }
}

// Each answer that got a vote, and under it who gave it.
void add_votes(const Reading& reading, const Prediction& prediction, std::vector<CardRow>& rows) {
  struct Party {
    std::string normal;
    Candidate candidate;
    QStringList voters;
  };
  const Language& language = find_language(reading.language);
  std::vector<Party> parties;
  parties.reserve(prediction.candidates.size());
  for (const Candidate& candidate : prediction.candidates) {
    parties.push_back({normalize_answer(candidate.text, language), candidate});
  }
  for (const Vote& vote : prediction.votes) {
    const std::string normal = normalize_answer(vote.text, language);
    auto party = std::ranges::find(parties, normal, &Party::normal);
    if (party == parties.end()) party = parties.insert(party, {normal, {.text = vote.text}});
    party->voters << qs(vote.member);
  }
  for (const auto& [normal, candidate, voters] : parties) {
    if (voters.isEmpty()) continue;
    rows.push_back({.kind = CardRow::Kind::candidate,
                    .text = one_line(candidate.text),
                    .aside = counted(voters.size(), "vote"),
                    .span = candidate.span,
                    .bar = static_cast<double>(voters.size()) / static_cast<double>(prediction.votes.size()),
                    .gold = is_gold(reading, candidate)});
    rows.push_back({.text = voters.join(", ")});
  }
}

}  // namespace

CardContent card_content(const Reading& reading, std::size_t answer, bool candidates) {
  std::vector<std::uint64_t> keys;
  keys.reserve(reading.answers.size());
  for (const ModelAnswer& other : reading.answers) keys.push_back(other.judged.key);
  const ModelAnswer& shown = reading.answers[answer];
  const Prediction& prediction = shown.prediction;
  CardContent card{shown, verdict_of(shown.judged, keys)};

  const bool has_kind = shown.judged.labelled && !prediction.missing() && !shown.judged.correct();
  const QString label = has_kind ? qs(label_of(shown.judged.kind)) : verdict_label(card.verdict);
  card.rows.push_back({.kind = CardRow::Kind::title,
                       .text = shown.when.isEmpty() ? shown.name : shown.name + " at " + shown.when,
                       .aside = prediction.missing() && !shown.remark.isEmpty() ? QString() : label});
  if (!prediction.missing()) {
    card.rows.push_back({CardRow::Kind::answer, one_line(prediction.candidates.front().text), {}, shown.judged.span()});
    add_details(reading, shown, card.rows);
  }
  if (!shown.remark.isEmpty()) card.rows.push_back({.text = shown.remark});
  if (candidates && !prediction.votes.empty()) {
    add_votes(reading, prediction, card.rows);
  } else if (candidates && prediction.candidates.size() > 1) {
    add_candidates(reading, prediction, card.rows);
  }
  return card;
}

}  // namespace outspan
