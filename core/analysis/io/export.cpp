#include "core/analysis/io/export.h"

#include <algorithm>

#include "core/analysis/io/answer_file.h"
#include "core/text/offsets.h"
#include "core/text/segments.h"

namespace outspan {
namespace {

// The runs of sentences that hold the first gold answer and the models' answers.
std::vector<Span> snippet_parts(const Comparison& comparison, const Models& models, Row row) {
  std::vector<Span> marked = answer_spans(comparison, models, row);
  if (const std::optional<Span> gold = first_gold_span(comparison.question(row))) marked.push_back(*gold);
  std::vector<Span> parts;
  bool in_a_run = false;
  for (const Span sentence : sentence_spans(comparison.passage(row))) {
    const bool kept = std::ranges::any_of(marked, [&](Span span) { return span.overlaps(sentence); });
    if (kept && !in_a_run) parts.push_back(sentence);
    if (kept) parts.back().end = sentence.end;
    in_a_run = kept;
  }
  // An answer may begin or end in the space between two sentences.
  for (Span& part : parts) {
    for (const Span span : marked) {
      if (span.overlaps(part)) part = {std::min(part.begin, span.begin), std::max(part.end, span.end)};
    }
  }
  return parts;
}

ExcerptColumn passage_column(const std::string& title, const Comparison& comparison,
                             const std::function<std::vector<Span>(Row)>& parts) {
  const auto text = [&comparison, parts](Row row) {
    std::string joined;
    for (const Span part : parts(row))
      joined += strf("{}{}", joined.empty() ? "" : " … ", part.of(comparison.passage(row)));
    return joined;
  };
  return {.title = title, .text = text, .parts = parts};
}

void add_model_columns(std::vector<ExcerptColumn>& columns, const Comparison& comparison, const Excerpt& excerpt,
                       std::size_t place) {
  const std::size_t model = excerpt.models[place];
  const std::string& name = comparison.model(model).name;
  const auto answer = [&comparison, model](Row row) { return std::string(comparison.answer(model, row)); };
  columns.push_back({.title = name, .text = answer, .model = place});
  if (!excerpt.columns.scores || !comparison.labelled()) return;
  const auto f1 = [&comparison, model](Row row) {
    const Judged& judged = comparison.judged(model, row);
    return judged.labelled ? strf("{:.1f}", judged.f1) : "";
  };
  const auto result = [&comparison, model](Row row) { return label_of(comparison.judged(model, row).kind); };
  columns.push_back({name + " F1", f1, /*numeric=*/true});
  columns.push_back({name + " result", result});
}

std::string tags_text(const Marks& marks) {
  std::string text;
  for (const std::string& tag : marks.tags) text += (text.empty() ? "" : ", ") + tag;
  return text;
}

}  // namespace

std::string Excerpt::letter(std::size_t model) const {
  return model < letters.size() ? letters[model] : std::string(1, static_cast<char>('A' + model % 26));
}

std::optional<Span> first_gold_span(const Question& question) {
  const auto placed =
      std::ranges::find_if(question.answers, [](const Answer& answer) { return answer.span.has_value(); });
  return placed == question.answers.end() ? std::nullopt : placed->span;
}

std::vector<Span> answer_spans(const Comparison& comparison, const Models& models, Row row) {
  std::vector<Span> spans;
  for (const std::size_t model : models) {
    if (const std::optional<Span> span = comparison.judged(model, row).span()) spans.push_back(*span);
  }
  return spans;
}

std::string gold_text(const Question& question) {
  if (question.unanswerable) return "(no answer)";
  Names distinct;
  std::string text;
  for (const Answer& answer : question.answers) {
    if (std::ranges::count(distinct, answer.text) > 0) continue;
    text += (distinct.empty() ? "" : " / ") + answer.text;
    distinct.push_back(answer.text);
  }
  return text;
}

std::vector<ExcerptColumn> mark_columns(const Excerpt& excerpt) {
  std::vector<ExcerptColumn> columns;
  const auto add_if_used = [&](const char* title, std::string (*text_of)(const Marks&)) {
    const auto text = [&excerpt, text_of](Row row) {
      const auto found = excerpt.marks.find(row);
      return found == excerpt.marks.end() ? std::string() : text_of(found->second);
    };
    const bool used = std::ranges::any_of(excerpt.rows, [&](Row row) { return !text(row).empty(); });
    if (excerpt.columns.marks && used) columns.push_back({title, text});
  };
  add_if_used("Starred", [](const Marks& marks) { return std::string(marks.starred ? "yes" : ""); });
  add_if_used("Tags", tags_text);
  add_if_used("Note", [](const Marks& marks) { return marks.note; });
  return columns;
}

std::vector<ExcerptColumn> excerpt_columns(const Comparison& comparison, const Excerpt& excerpt) {
  const ExportColumns& wanted = excerpt.columns;
  std::vector<ExcerptColumn> columns;
  if (wanted.id) {
    columns.push_back({"Id", [&](Row row) { return comparison.question(row).id; }});
    columns.push_back({"Dataset", [&](Row row) { return comparison.dataset(row).name; }});
  }
  if (wanted.question) columns.push_back({"Question", [&](Row row) { return comparison.question(row).text; }});
  if (wanted.snippet) {
    const auto sentences = [&](Row row) { return snippet_parts(comparison, excerpt.models, row); };
    columns.push_back(passage_column("Snippet", comparison, sentences));
  }
  if (wanted.passage) {
    const auto whole = [&](Row row) { return std::vector{span_between(0, comparison.passage(row).size())}; };
    columns.push_back(passage_column("Passage", comparison, whole));
  }
  if (wanted.gold && comparison.labelled()) {
    columns.push_back({"Answer", [&](Row row) { return gold_text(comparison.question(row)); }});
  }
  for (std::size_t place = 0; place < excerpt.models.size(); ++place)
    add_model_columns(columns, comparison, excerpt, place);
  std::ranges::move(mark_columns(excerpt), std::back_inserter(columns));
  return columns;
}

TextTable excerpt_table(const Comparison& comparison, const Excerpt& excerpt) {
  TextTable table{.rows = std::vector<Names>(excerpt.rows.size()), .caption = excerpt.title};
  for (const ExcerptColumn& column : excerpt_columns(comparison, excerpt)) {
    table.columns.push_back({column.title, column.numeric});
    for (std::size_t i = 0; i < excerpt.rows.size(); ++i) table.rows[i].push_back(column.text(excerpt.rows[i]));
  }
  return table;
}

void write_submission(const Path& file, const Comparison& comparison, std::size_t model) {
  AnswerSet set;
  Row row = 0;
  for (const Dataset& dataset : comparison.datasets()) {
    Predictions predictions(dataset.questions.size());
    for (Prediction& prediction : predictions) {
      if (!comparison.judged(model, row).missing())
        prediction.candidates = {{std::string(comparison.answer(model, row))}};
      ++row;
    }
    add_answers(set, dataset, predictions);
  }
  write_answer_set(file, set);
}

}  // namespace outspan
