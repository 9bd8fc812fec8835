#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/analysis/io/answer_file.h"
#include "core/data/formats/placer.h"
#include "core/text/unicode.h"

// Matches imported answers to their questions, and chooses each one's place in its passage.

namespace outspan {
namespace {

// Where text is repeated, the model gets the benefit of the doubt: the place nearest a gold answer.
Span likeliest(const std::vector<Span>& places, const Question& question) {
  return std::ranges::min(places, {}, [&](Span place) {
    std::int64_t nearest = std::numeric_limits<std::int64_t>::max();
    for (const Answer& answer : question.answers) {
      if (!answer.span) continue;
      const std::int64_t gap_after_gold = std::int64_t{place.begin} - answer.span->end;
      const std::int64_t gap_before_gold = std::int64_t{answer.span->begin} - place.end;
      nearest = std::min(nearest, std::max(gap_after_gold, gap_before_gold));
    }
    return nearest;
  });
}

// What Transformers, Simple Transformers, FARM and hand-written decoders give for no answer.
bool is_placeholder(const Candidate& candidate, const Question& question) {
  static const Names placeholders = {"empty", "no_answer", "<no_answer>", "[CLS]", "<s>"};
  if (candidate.span || std::ranges::count(placeholders, candidate.text) == 0) return false;
  return std::ranges::count(question.answers, candidate.text, &Answer::text) == 0;
}

struct Imported {
  Prediction prediction;
  const std::string* id = nullptr;  // in the AnswerSet
  bool was_placeholder = false;
};

class PassageImport {
 public:
  PassageImport(const AnswerSet& set, std::string_view passage) : set_(set), passage_(passage), placer_(passage) {}

  Imported answer(const Question& question) {
    auto found = set_.by_id.find(question.id);
    if (found == set_.by_id.end()) found = set_.by_id.find(std::string(trimmed(question.id)));
    if (found == set_.by_id.end() || found->second.missing()) return {};
    Imported imported{.prediction = found->second, .id = &found->first};
    for (std::size_t rank = 0; rank < imported.prediction.candidates.size(); ++rank) {
      Candidate& candidate = imported.prediction.candidates[rank];
      const std::vector<Span> places = places_of(candidate.text, {found->first, rank});
      candidate.span = places.empty() ? std::nullopt : std::optional(likeliest(places, question));
      // Without the passage, as in a vote, the word may be a real answer.
      const bool placeholder = !passage_.empty() && is_placeholder(candidate, question);
      if (placeholder) candidate.text.clear();
      if (rank > 0) continue;
      imported.prediction.ambiguous = places.size() > 1;
      imported.was_placeholder = placeholder;
    }
    return imported;
  }

 private:
  // The file's own offset counts only if the text stands there, since some tools count tokens.
  std::vector<Span> places_of(std::string_view text, const std::pair<std::string, std::size_t>& candidate) {
    const std::string_view words = trimmed(text);
    if (const auto start = set_.starts.find(candidate); start != set_.starts.end() && !words.empty()) {
      // Some tokenizers take the space before a word into its span.
      for (const std::int64_t offset : {start->second, start->second + 1}) {
        if (const auto span = placer_.check(words, offset)) return {*span};
      }
    }
    return placer_.find_all(words);
  }

  const AnswerSet& set_;
  std::string_view passage_;
  Placer placer_;
};

// One passage at a time, so that a long one is prepared for searching only once.
std::vector<Imported> import_answers(const AnswerSet& set, const Dataset& dataset) {
  std::vector<std::vector<std::size_t>> questions_of(dataset.passages.size());
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) questions_of[dataset.questions[i].passage].push_back(i);
  std::vector<Imported> all(dataset.questions.size());
  for (std::size_t passage = 0; passage < questions_of.size(); ++passage) {
    PassageImport import(set, dataset.passages[passage].text);
    for (const std::size_t i : questions_of[passage]) all[i] = import.answer(dataset.questions[i]);
  }
  return all;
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
  add_warning(all, placeholders, "answer is a placeholder such as 'empty', and is read as no answer",
              "answers are placeholders such as 'empty', and are read as no answer");
  if (scores_left_out) all.emplace_back("Its scores do not run from 0 to 1, so they are not kept as probabilities.");
  return all;
}

PlacedAnswers place_answers(const AnswerSet& set, std::span<const Dataset> datasets) {
  PlacedAnswers placed;
  ImportReport& report = placed.report;
  report.scores_left_out = set.scores_left_out;
  std::unordered_map<std::string_view, int> uses;
  for (const Dataset& dataset : datasets) {
    Predictions& predictions = placed.predictions.emplace_back();
    std::vector<Imported> answers = import_answers(set, dataset);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const std::string& id = dataset.questions[i].id;
      const Prediction& prediction = predictions.emplace_back(std::move(answers[i].prediction));
      if (prediction.missing()) {
        report.missing.push_back(id);
        continue;
      }
      ++report.matched;
      const int times_used = ++uses[*answers[i].id];
      if (times_used == 2) report.shared.push_back(id);
      const Candidate& best = prediction.candidates.front();
      if (!best.span && !trimmed(best.text).empty()) report.not_in_passage.push_back(id);
      if (prediction.ambiguous) report.ambiguous.push_back(id);
      if (answers[i].was_placeholder) report.placeholders.push_back(id);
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
