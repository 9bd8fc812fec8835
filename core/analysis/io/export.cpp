#include "core/analysis/io/export.h"

#include <algorithm>

#include "core/analysis/io/answer_file.h"
#include "core/text/segments.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

std::string snippet_of(const Comparison& comparison, const Models& models, Row row) {
  const Question& question = comparison.question(row);
  std::vector<Span> marked;
  if (!question.answers.empty() && question.answers.front().span) marked.push_back(*question.answers.front().span);
  for (const std::size_t model : models) {
    if (const auto span = comparison.judged(model, row).span()) marked.push_back(*span);
  }
  const std::string& passage = comparison.passage(row);
  std::string snippet;
  bool gap = false;
  std::uint32_t end = 0;
  for (const Span sentence : sentence_spans(passage)) {
    if (std::ranges::none_of(marked, [&](Span span) { return span.overlaps(sentence); })) {
      gap = true;
      continue;
    }
    if (!snippet.empty()) snippet += gap ? " … " : Span{end, sentence.begin}.of(passage);
    snippet += sentence.of(passage);
    end = sentence.end;
    gap = false;
  }
  return snippet;
}

}  // namespace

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

TextTable excerpt_table(const Comparison& comparison, const Excerpt& excerpt) {
  TextTable table{.rows = std::vector<Names>(excerpt.rows.size()), .caption = excerpt.title};
  const auto add = [&](TextTable::Column column, const std::function<std::string(Row)>& cell) {
    table.columns.push_back(std::move(column));
    for (std::size_t i = 0; i < excerpt.rows.size(); ++i) table.rows[i].push_back(cell(excerpt.rows[i]));
  };
  const ExportColumns& wanted = excerpt.columns;
  if (wanted.id) {
    add({"Id"}, [&](Row row) { return comparison.question(row).id; });
    add({"Dataset"}, [&](Row row) { return comparison.dataset(row).name; });
  }
  if (wanted.question) add({"Question"}, [&](Row row) { return comparison.question(row).text; });
  if (wanted.snippet) add({"Snippet"}, [&](Row row) { return snippet_of(comparison, excerpt.models, row); });
  if (wanted.passage) add({"Passage"}, [&](Row row) { return comparison.passage(row); });
  if (wanted.gold && comparison.labelled())
    add({"Answer"}, [&](Row row) { return gold_text(comparison.question(row)); });
  for (const std::size_t model : excerpt.models) {
    const std::string& name = comparison.model(model).name;
    add({name}, [&](Row row) { return std::string(comparison.answer(model, row)); });
    if (!wanted.scores || !comparison.labelled()) continue;
    add({name + " F1", true}, [&](Row row) {
      const Judged& judged = comparison.judged(model, row);
      return judged.labelled ? strf("{:.1f}", judged.f1) : "";
    });
    add({name + " result"}, [&](Row row) { return label_of(comparison.judged(model, row).kind); });
  }
  return table;
}

void write_excerpt(const Path& file, const Comparison& comparison, const Excerpt& excerpt) {
  const std::string extension = lowercase(file.extension().string());
  if (extension == ".html" || extension == ".htm") return write_file(file, excerpt_html(comparison, excerpt));
  write_table(file, excerpt_table(comparison, excerpt));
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
