#include "core/data/formats/builder.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "core/base/hash.h"
#include "core/data/formats/limits.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

// The start of a text, on one line, for a message.
std::string excerpt(std::string_view text) {
  std::string shown;
  std::size_t at = 0;
  while (at < text.size() && shown.size() < 60) {
    const char32_t character = next_character(text, at);
    append_character(shown, character < ' ' ? ' ' : character);
  }
  return at < text.size() ? shown + "…" : shown;
}

DataCounts count(const Dataset& dataset, const std::vector<Problem>& problems) {
  DataCounts counts{.questions = dataset.questions.size(), .passages = dataset.passages.size()};
  counts.unanswerable = std::ranges::count(dataset.questions, true, &Question::unanswerable);
  counts.unlabelled = std::ranges::count(dataset.questions, false, &Question::labelled);
  counts.repaired = std::ranges::count(problems, ProblemKind::repaired, &Problem::kind);
  counts.unplaced = std::ranges::count(problems, ProblemKind::unplaced, &Problem::kind);
  return counts;
}

}  // namespace

DatasetBuilder::DatasetBuilder(const Path& file) : origin_(file.string()), dataset_{.name = dataset_name(file)} {}

void DatasetBuilder::add_paragraph(Passage passage, std::vector<RawQuestion> questions) {
  add_passage(std::move(passage));
  Placer placer(dataset_.passages.back().text);
  for (RawQuestion& question : questions) add_question(std::move(question), passage_count() - 1, placer);
}

void DatasetBuilder::add_row(Passage passage, RawQuestion question) {
  const std::size_t hash = std::hash<std::string>()(passage.text) + 31 * std::hash<std::string>()(passage.title);
  const auto [first, last] = passages_by_hash_.equal_range(hash);
  auto known = std::find_if(first, last, [&](const auto& entry) { return dataset_.passages[entry.second] == passage; });
  if (known == last) {
    known = passages_by_hash_.emplace(hash, passage_count());
    add_passage(std::move(passage));
  }
  Placer placer(dataset_.passages[known->second].text);
  add_question(std::move(question), known->second, placer);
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

void DatasetBuilder::add_question(RawQuestion raw, std::uint32_t passage, Placer& placer) {
  const std::size_t index = dataset_.questions.size();
  const std::string& passage_text = dataset_.passages[passage].text;
  // An id made from the contents survives sorting the rows and renaming the file.
  Question question{.id = raw.id.empty() ? sha256(passage_text + '\n' + raw.text).substr(0, 16) : std::move(raw.id),
                    .text = std::move(raw.text),
                    .passage = passage,
                    .unanswerable = raw.impossible.value_or(false),
                    .source_id = std::move(raw.source_id)};
  if (trimmed(passage_text).empty()) {
    note(ProblemKind::empty_passage, index, strf("Question '{}' has an empty passage.", question.id));
  }
  if (trimmed(question.text).empty()) {
    note(ProblemKind::empty_question, index, strf("Question '{}' has no text.", question.id));
  }
  std::erase_if(raw.answers, [](const RawAnswer& answer) { return trimmed(answer.text).empty(); });
  if (question.unanswerable && !raw.answers.empty()) {
    note(ProblemKind::contradiction, index,
         strf("Question '{}' is marked is_impossible, so its answer '{}' is ignored.", question.id,
              excerpt(raw.answers.front().text)));
    raw.answers.clear();
  }
  question.answers.reserve(raw.answers.size());
  for (RawAnswer& answer : raw.answers) question.answers.push_back(place(std::move(answer), question.id, placer));
  lists_nothing_.push_back(raw.lists_answers && raw.answers.empty() && !raw.impossible);
  if (raw.order) orders_.push_back(*raw.order);
  dataset_.questions.push_back(std::move(question));
}

Answer DatasetBuilder::place(RawAnswer raw, const std::string& id, Placer& placer) {
  const std::size_t question = dataset_.questions.size();
  std::optional<Span> span;
  if (raw.start)
    span = raw.last ? placer.check_loosely(raw.text, *raw.start, *raw.last) : placer.check(raw.text, *raw.start);
  if (!span && !raw.declared_unplaced) {
    span = placer.find(raw.text, raw.start);
    if (span && raw.start) {
      note(ProblemKind::repaired, question,
           strf("Question '{}' gives offset {} for the answer '{}', which was found at {}.", id, *raw.start,
                excerpt(raw.text), placer.offset_of(*span)));
    }
  }
  if (!span) {
    note(ProblemKind::unplaced, question,
         strf("Question '{}' has the answer '{}', which is not in its passage.", id, excerpt(raw.text)),
         raw.declared_unplaced);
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
  std::vector<std::size_t> moved_to(sorted.size());
  for (const std::size_t index : sorted) {
    moved_to[index] = questions.size();
    questions.push_back(std::move(dataset_.questions[index]));
  }
  dataset_.questions = std::move(questions);
  for (Problem& problem : problems_) problem.question = moved_to[problem.question];
}

CheckedDataset DatasetBuilder::finish(std::string format, bool empty_means_unanswerable) {
  if (std::ranges::any_of(dataset_.questions, &Question::labelled)) {
    for (std::size_t i = 0; i < dataset_.questions.size(); ++i) {
      Question& question = dataset_.questions[i];
      if (empty_means_unanswerable && lists_nothing_[i]) question.unanswerable = true;
      if (!question.labelled()) note(ProblemKind::no_answer, i, strf("Question '{}' has no answer.", question.id));
    }
  }
  if (orders_.size() == dataset_.questions.size()) restore_order();
  std::ranges::move(make_ids_unique(dataset_), std::back_inserter(problems_));
  std::ranges::stable_sort(problems_, {}, &Problem::question);
  const DataCounts counts = count(dataset_, problems_);
  return {std::move(dataset_), {std::move(format), counts, std::move(problems_)}};
}

std::vector<Problem> make_ids_unique(Dataset& dataset) {
  std::unordered_map<std::string_view, std::size_t> last_suffix(dataset.questions.size());
  std::vector<Problem> problems;
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    if (!last_suffix.try_emplace(dataset.questions[i].id, 1).second) problems.push_back({ProblemKind::repeated_id, i});
  }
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
