#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/analysis/io/answer_file.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"

// Finds imported answers, which are only text, in their passages.

namespace outspan {
namespace {

std::vector<Span> occurrences(std::string_view text, std::string_view passage) {
  std::vector<Span> found;
  if (text.empty()) return found;
  for (auto at = passage.find(text); at != std::string_view::npos; at = passage.find(text, at + text.size())) {
    found.push_back(span_between(at, at + text.size()));
  }
  return found;
}

// Text in lower case and without spaces, as a tool that rebuilds answers from tokens leaves it.
struct Squeezed {
  explicit Squeezed(std::string_view original) {
    for (std::size_t at = 0; at < original.size();) {
      const std::size_t begin = at;
      if (is_space(next_character(original, at))) continue;
      const Span character = span_between(begin, at);
      text += lowercase(character.of(original));
      sources.resize(text.size(), character);
    }
  }
  std::string text;
  std::vector<Span> sources;  // of each byte
};

bool splits_word(std::string_view passage, std::size_t at) {
  if (at == 0 || at == passage.size()) return false;
  std::size_t before = at;
  // Chinese and Japanese, from U+2E80 on, put no spaces between words.
  const auto joins = [](char32_t c) { return c < 0x2E80 && (is_letter(c) || is_digit(c)); };
  return joins(previous_character(passage, before)) && joins(next_character(passage, at));
}

std::vector<Span> places_of(std::string_view text, std::string_view passage) {
  std::vector<Span> places = occurrences(trimmed(text), passage);
  if (places.empty() && !trimmed(text).empty()) {
    const Squeezed squeezed(passage);
    for (const Span found : occurrences(Squeezed(text).text, squeezed.text)) {
      places.push_back({squeezed.sources[found.begin].begin, squeezed.sources[found.end - 1].end});
    }
  }
  // "art" was not taken from "part" if it also stands alone.
  std::vector<Span> whole = places;
  std::erase_if(whole, [&](Span span) { return splits_word(passage, span.begin) || splits_word(passage, span.end); });
  return whole.empty() ? places : whole;
}

// Where text is repeated, the model gets the benefit of the doubt: the place nearest a gold answer.
Span likeliest(const std::vector<Span>& places, const Question& question) {
  return std::ranges::min(places, {}, [&](Span place) {
    std::int64_t nearest = std::numeric_limits<std::int64_t>::max();
    for (const Answer& answer : question.answers) {
      if (!answer.span) continue;
      nearest = std::min(nearest, std::max(std::int64_t{place.begin} - answer.span->end,
                                           std::int64_t{answer.span->begin} - place.end));
    }
    return nearest;
  });
}

void place(Prediction& prediction, const Question& question, std::string_view passage) {
  for (Candidate& candidate : prediction.candidates) {
    const std::vector<Span> places = places_of(candidate.text, passage);
    candidate.span = places.empty() ? std::nullopt : std::optional(likeliest(places, question));
    if (&candidate == &prediction.candidates.front()) prediction.ambiguous = places.size() > 1;
  }
}

void add_warning(Names& warnings, const Names& ids, std::string_view one, std::string_view several) {
  if (ids.empty()) return;
  constexpr std::size_t shown = 3;
  Names first(ids.begin(), ids.begin() + std::min(ids.size(), shown));
  if (ids.size() > shown) first.push_back(strf("{} more", ids.size() - shown));
  warnings.push_back(strf("{} {} ({}).", ids.size(), ids.size() == 1 ? one : several, join(first, "and")));
}

}  // namespace

Names ImportReport::warnings() const {
  Names all;
  add_warning(all, missing, "question has no prediction", "questions have no prediction");
  add_warning(all, unknown, "id is not in the data", "ids are not in the data");
  add_warning(all, shared, "id is in several datasets, which share its answer",
              "ids are in several datasets, which share their answers");
  add_warning(all, not_in_passage, "answer is not in its passage; a spreadsheet may have changed it",
              "answers are not in their passages; a spreadsheet may have changed them");
  add_warning(all, ambiguous, "answer occurs more than once in its passage, so its place is a guess",
              "answers occur more than once in their passages, so their places are guesses");
  return all;
}

PlacedAnswers place_answers(const AnswerSet& set, std::span<const Dataset> datasets) {
  PlacedAnswers placed;
  ImportReport& report = placed.report;
  std::unordered_map<std::string_view, int> uses;
  for (const Dataset& dataset : datasets) {
    Predictions& predictions = placed.predictions.emplace_back();
    for (const Question& question : dataset.questions) {
      Prediction& prediction = predictions.emplace_back();
      auto found = set.by_id.find(question.id);
      if (found == set.by_id.end()) found = set.by_id.find(std::string(trimmed(question.id)));
      if (found == set.by_id.end() || found->second.missing()) {
        report.missing.push_back(question.id);
        continue;
      }
      ++report.matched;
      if (++uses[found->first] == 2) report.shared.push_back(question.id);
      prediction = found->second;
      place(prediction, question, dataset.passage_of(question));
      const Candidate& best = prediction.candidates.front();
      if (!best.span && !trimmed(best.text).empty()) report.not_in_passage.push_back(question.id);
      if (prediction.ambiguous) report.ambiguous.push_back(question.id);
    }
  }
  for (const auto& [id, prediction] : set.by_id) {
    if (!uses.contains(id)) report.unknown.push_back(id);
  }
  return placed;
}

void require_match(const AnswerSet& set, const ImportReport& report) {
  if (report.matched > 0) return;
  if (report.unknown.empty())
    throw InputError(strf("{} holds no predictions; check that it is the right file.", set.name));
  throw InputError(strf("None of the ids in {}, such as '{}', is in the data; choose the data that it answers.",
                        set.name, report.unknown.front()));
}

}  // namespace outspan
