#include "core/analysis/scoring/score.h"

#include <algorithm>
#include <iterator>

namespace outspan {
namespace {

double overlap_f1(std::vector<std::string_view> gold, std::vector<std::string_view> answer) {
  std::ranges::sort(gold);
  std::ranges::sort(answer);
  std::vector<std::string_view> shared;
  std::ranges::set_intersection(gold, answer, std::back_inserter(shared));
  if (shared.empty()) return 0;
  return 2.0 * static_cast<double>(shared.size()) / static_cast<double>(gold.size() + answer.size());
}

}  // namespace

std::uint64_t text_key(std::string_view text) {
  std::uint64_t key = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : text) key = (key ^ byte) * 0x100000001b3;
  return key == 0 ? 1 : key;
}

bool has_unanswerable(const Dataset& dataset) {
  return std::ranges::any_of(dataset.questions, &Question::unanswerable);
}

Gold::Gold(const Question& question, bool squad2, const Language& language)
    : language_(&language), squad2_(squad2 || language.always_squad2) {
  for (const Answer& answer : question.answers) {
    std::string normal = normalize_answer(answer.text, language);
    // SQuAD 2.0 drops a gold answer such as ".", which would otherwise reward giving no answer.
    const bool dropped = squad2_ && normal.empty();
    const bool repeated = std::ranges::count(answers_, normal) > 0;
    if (!dropped && !repeated) answers_.push_back(std::move(normal));
  }
  if (answers_.empty()) answers_.emplace_back();
}

Match Gold::match(std::string_view normalized) const {
  if (std::ranges::count(answers_, normalized) > 0) {
    // SQuAD 1.1 counts shared words even when there are none to share.
    const bool shares_nothing = normalized.empty() && !squad2_;
    return {.exact = true, .f1 = shares_nothing ? 0.0 : 1.0};
  }
  const std::vector<std::string_view> units = units_of(normalized, *language_);
  Match best;
  for (const std::string& answer : answers_)
    best.f1 = std::max(best.f1, overlap_f1(units_of(answer, *language_), units));
  return best;
}

void Scores::add(Match match) {
  ++questions;
  exact_sum += match.exact;
  f1_sum += match.f1;
}

Scores& Scores::operator+=(const Scores& other) {
  questions += other.questions;
  missing += other.missing;
  exact_sum += other.exact_sum;
  f1_sum += other.f1_sum;
  return *this;
}

ScoresApart& ScoresApart::operator+=(const ScoresApart& other) {
  all += other.all;
  answerable += other.answerable;
  unanswerable += other.unanswerable;
  return *this;
}

Scores score(const Dataset& dataset, const Predictions& predictions) {
  return score_apart(dataset, predictions).all;
}

std::vector<std::optional<Match>> match_each(const Dataset& dataset, const Predictions& predictions) {
  const bool squad2 = has_unanswerable(dataset);
  const Language& language = language_of(dataset);
  std::vector<std::optional<Match>> matches(dataset.questions.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (!dataset.questions[i].labelled()) continue;
    matches[i] = Match();
    if (predictions.at(i).missing()) continue;
    const Gold gold(dataset.questions[i], squad2, language);
    matches[i] = gold.match(normalize_answer(predictions[i].candidates.front().text, language));
  }
  return matches;
}

ScoresApart score_apart(const Dataset& dataset, const Predictions& predictions) {
  ScoresApart scores;
  std::size_t next = 0;
  for (const std::optional<Match>& match : match_each(dataset, predictions)) {
    const std::size_t i = next++;
    if (!match) continue;
    Scores one{.missing = predictions[i].missing() ? 1 : 0};
    one.add(*match);
    scores.all += one;
    (dataset.questions[i].unanswerable ? scores.unanswerable : scores.answerable) += one;
  }
  return scores;
}

}  // namespace outspan
