#include "core/data/formats/builder.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/base/first_equal.h"
#include "core/base/hash.h"
#include "core/data/formats/limits.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

DataCounts count(const Dataset& dataset, const std::vector<Problem>& problems) {
  DataCounts counts{.questions = dataset.questions.size(), .passages = dataset.passages.size()};
  counts.unanswerable = std::ranges::count(dataset.questions, true, &Question::unanswerable);
  counts.unlabelled = std::ranges::count(dataset.questions, false, &Question::labelled);
  counts.repaired = std::ranges::count(problems, ProblemKind::repaired, &Problem::kind);
  counts.unplaced = std::ranges::count(problems, ProblemKind::unplaced, &Problem::kind);
  return counts;
}

// A spreadsheet stores "25%" as 0.25, and a date as a count of days.
bool may_be_converted(std::string_view answer) {
  return answer.find_first_not_of("-.0123456789") == std::string_view::npos;
}

}  // namespace

DatasetBuilder::DatasetBuilder(const Path& file) : origin_(file.string()), dataset_{.name = dataset_name(file)} {}

void DatasetBuilder::add_paragraph(Passage passage, std::vector<RawQuestion> questions) {
  add_passage(std::move(passage));
  Placer placer(dataset_.passages.back().text);
  for (RawQuestion& question : questions)
    add_question(std::move(question), passage_count() - 1, /*is_row=*/false, placer);
}

void DatasetBuilder::add_row(const Passage& passage, RawQuestion question) {
  const std::size_t hash = std::hash<std::string>()(passage.text) + 31 * std::hash<std::string>()(passage.title);
  const auto [first, last] = passages_by_hash_.equal_range(hash);
  auto known = std::find_if(first, last, [&](const auto& entry) { return dataset_.passages[entry.second] == passage; });
  if (known == last) {
    known = passages_by_hash_.emplace(hash, passage_count());
    add_passage(passage);
  }
  const std::uint32_t index = known->second;
  Placer placer(dataset_.passages[index].text);
  const std::hash<std::string> hash_of;
  const std::size_t row_hash = hash_of(question.id) + 31 * hash_of(question.text) + index;
  for (auto [row, end] = rows_by_hash_.equal_range(row_hash); row != end; ++row) {
    const Question& earlier = dataset_.questions[row->second];
    const bool same_id = origins_[row->second].has_id ? earlier.id == question.id : question.id.empty();
    if (same_id && earlier.passage == index && earlier.text == question.text) {
      if (merge_row(question, row->second, placer)) return;
      return add_question(std::move(question), index, /*is_row=*/true, placer);
    }
  }
  rows_by_hash_.emplace(row_hash, dataset_.questions.size());
  add_question(std::move(question), index, /*is_row=*/true, placer);
}

bool DatasetBuilder::merge_row(RawQuestion& raw, std::size_t question, Placer& placer) {
  std::erase_if(raw.answers, [](const RawAnswer& answer) { return trimmed(answer.text).empty(); });
  Question& first = dataset_.questions[question];
  const bool unanswerable = raw.impossible.value_or(false);
  // Rows without labels each want a prediction, and one without an id that lists its answers is a whole question.
  if ((!first.labelled() && raw.answers.empty() && !unanswerable) || (raw.id.empty() && raw.lists_answers))
    return false;
  note(ProblemKind::merged, question, strf("{} is repeated at {}.", subject(question), raw.place.text()));
  row_questions_.push_back(question);
  if (unanswerable) raw.answers.clear();
  for (RawAnswer& given : raw.answers) {
    const std::size_t noted = problems_.size();
    Answer answer = place(std::move(given), question, placer);
    if (std::ranges::count(first.answers, answer) > 0) {
      problems_.resize(noted);
    } else {
      first.answers.push_back(std::move(answer));
    }
  }
  // An annotator who found an answer outweighs one who did not.
  first.unanswerable = first.answers.empty() && (first.unanswerable || unanswerable);
  origins_[question].lists_nothing = origins_[question].lists_nothing && first.answers.empty();
  return true;
}

// An id that was made up would mean nothing to the file's owner.
std::string DatasetBuilder::subject(std::size_t question) const {
  const Origin& origin = origins_[question];
  const Question& asked = dataset_.questions[question];
  if (!origin.has_id) return strf("The question at {} ('{}')", origin.place.text(), excerpt(asked.text));
  return strf("Question '{}'{}", asked.id, origin.is_row ? " at " + origin.place.text() : "");
}

void DatasetBuilder::set_titles(std::size_t first_passage, const std::string& title) {
  for (std::size_t i = first_passage; i < passage_count(); ++i) {
    if (dataset_.passages[i].title.empty()) dataset_.passages[i].title = title;
  }
}

void DatasetBuilder::add_passage(Passage passage) {
  if (passage.text.size() > max_passage_characters && count_code_points(passage.text) > max_passage_characters) {
    throw InputError(strf("{} has a passage longer than the limit of {} characters, starting '{}'; split it.", origin_,
                          max_passage_characters, excerpt(passage.text)));
  }
  dataset_.passages.push_back(std::move(passage));
}

void DatasetBuilder::add_question(RawQuestion raw, std::uint32_t passage, bool is_row, Placer& placer) {
  const std::size_t index = dataset_.questions.size();
  const std::string& passage_text = dataset_.passages[passage].text;
  origins_.push_back({.place = raw.place, .has_id = !raw.id.empty(), .is_row = is_row});
  if (is_row) row_questions_.push_back(index);
  // An id made from the contents survives sorting the rows and renaming the file.
  dataset_.questions.push_back(
      {.id = raw.id.empty() ? sha256(passage_text + '\n' + raw.text).substr(0, 16) : std::move(raw.id),
       .text = std::move(raw.text),
       .passage = passage,
       .unanswerable = raw.impossible.value_or(false),
       .source_id = std::move(raw.source_id),
       .label_sources = std::move(raw.label_sources)});
  Question& question = dataset_.questions.back();
  if (trimmed(passage_text).empty()) note(ProblemKind::empty_passage, index, subject(index) + " has an empty passage.");
  if (trimmed(question.text).empty()) note(ProblemKind::empty_question, index, subject(index) + " has no text.");
  std::erase_if(raw.answers, [](const RawAnswer& answer) { return trimmed(answer.text).empty(); });
  if (question.unanswerable && !raw.answers.empty()) {
    note(ProblemKind::contradiction, index,
         strf("{} is marked is_impossible, so its answer '{}' is ignored.", subject(index),
              excerpt(raw.answers.front().text)));
    raw.answers.clear();
  }
  question.answers.reserve(raw.answers.size());
  for (RawAnswer& answer : raw.answers) question.answers.push_back(place(std::move(answer), index, placer));
  origins_.back().lists_nothing = raw.lists_answers && raw.answers.empty() && !raw.impossible;
  if (raw.order) orders_.push_back(*raw.order);
}

Answer DatasetBuilder::place(RawAnswer raw, std::size_t question, Placer& placer) {
  std::optional<Span> span;
  if (raw.start)
    span = raw.last ? placer.check_loosely(raw.text, *raw.start, *raw.last) : placer.check(raw.text, *raw.start);
  if (!span && !raw.declared_unplaced) {
    span = placer.find(raw.text, raw.start);
    if (span && raw.start) {
      note(ProblemKind::repaired, question,
           strf("{} gives offset {} for the answer '{}', which was found at {}.", subject(question), *raw.start,
                excerpt(raw.text), placer.offset_of(*span)));
    }
  }
  if (!span) {
    std::string message =
        strf("{} has the answer '{}', which is not in its passage.", subject(question), excerpt(raw.text));
    if (origins_[question].is_row && may_be_converted(raw.text)) {
      message +=
          " If a spreadsheet made this number of a date, a percentage or an amount, format the column as text and type "
          "the answer again.";
    }
    note(ProblemKind::unplaced, question, std::move(message), raw.declared_unplaced);
  }
  return {std::move(raw.scored_text ? *raw.scored_text : raw.text), span};
}

void DatasetBuilder::note(ProblemKind kind, std::size_t question, std::string message, bool declared) {
  problems_.push_back({kind, question, std::move(message), declared});
}

void DatasetBuilder::restore_order() {
  std::vector<std::size_t> sorted(orders_.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::ranges::stable_sort(sorted, {}, [&](std::size_t index) { return orders_[index]; });
  std::vector<Question> questions;
  std::vector<Origin> origins;
  std::vector<std::size_t> moved_to(sorted.size());
  for (const std::size_t index : sorted) {
    moved_to[index] = questions.size();
    questions.push_back(std::move(dataset_.questions[index]));
    origins.push_back(origins_[index]);
  }
  dataset_.questions = std::move(questions);
  origins_ = std::move(origins);
  for (std::size_t& question : row_questions_) question = moved_to[question];
  for (Problem& problem : problems_) problem.question = moved_to[problem.question];
}

CheckedDataset DatasetBuilder::finish(bool empty_means_unanswerable) {
  if (std::ranges::any_of(dataset_.questions, &Question::labelled)) {
    for (std::size_t i = 0; i < dataset_.questions.size(); ++i) {
      Question& question = dataset_.questions[i];
      if (empty_means_unanswerable && origins_[i].lists_nothing) question.unanswerable = true;
      if (!question.labelled()) note(ProblemKind::no_answer, i, subject(i) + " has no answer.");
    }
  }
  if (orders_.size() == dataset_.questions.size()) restore_order();
  for (Problem& problem : make_ids_unique(dataset_)) {
    if (!origins_[problem.question].has_id) problem.message = subject(problem.question) + " repeats an earlier one.";
    problems_.push_back(std::move(problem));
  }
  std::ranges::stable_sort(problems_, {}, &Problem::question);
  DataReport report{.counts = count(dataset_, problems_)};
  report.revised = std::ranges::count(problems_, ProblemKind::merged, &Problem::kind) > 0;
  report.problems = std::move(problems_);
  report.places.reserve(origins_.size());
  for (const Origin& origin : origins_) report.places.push_back(origin.place);
  report.row_questions = std::move(row_questions_);
  return {std::move(dataset_), std::move(report)};
}

std::vector<Problem> make_ids_unique(Dataset& dataset) {
  std::vector<std::string_view> ids;
  ids.reserve(dataset.questions.size());
  for (const Question& question : dataset.questions) ids.push_back(question.id);
  const std::vector<std::uint32_t> first = first_equal_texts(ids);
  std::vector<Problem> problems;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (first[i] != i) problems.push_back({ProblemKind::repeated_id, i});
  }
  if (problems.empty()) return problems;
  std::unordered_map<std::string_view, std::size_t> last_suffix(ids.size());
  for (const std::string_view id : ids) last_suffix.try_emplace(id, 1);
  for (Problem& problem : problems) {
    std::string& id = dataset.questions[problem.question].id;
    std::size_t& suffix = last_suffix.at(id);
    std::string fresh = id;
    while (last_suffix.contains(fresh)) fresh = strf("{}#{}", id, ++suffix);
    problem.message = strf("A later question with the id '{}' is now '{}'.", id, fresh);
    id = std::move(fresh);
  }
  return problems;
}

std::string excerpt(std::string_view text) {
  std::string shown;
  std::size_t at = 0;
  while (at < text.size() && shown.size() < 60) {
    const char32_t character = next_character(text, at);
    append_character(shown, character < ' ' ? ' ' : character);
  }
  return at < text.size() ? shown + "…" : shown;
}

std::optional<std::int64_t> parse_offset(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with(",0") || text.ends_with(",00")) text = text.substr(0, text.rfind(','));
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || value != std::floor(value) || std::abs(value) > 1e15) return {};
  return static_cast<std::int64_t>(value);
}

bool is_missing_value(std::string_view text) {
  const std::string word = lowercase(trimmed(text));
  return word.empty() || word == "na" || word == "n/a" || word == "nan" || word == "none" || word == "null";
}

std::optional<bool> parse_flag(std::string_view text) {
  const std::string word = lowercase(trimmed(text));
  if (word == "true" || word == "yes" || word == "1" || word == "1.0") return true;
  if (word == "false" || word == "no" || word == "0" || word == "0.0") return false;
  return std::nullopt;
}

}  // namespace outspan
