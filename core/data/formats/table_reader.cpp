#include <charconv>

#include "core/data/formats/builder.h"
#include "core/data/formats/csv.h"
#include "core/data/formats/readers.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// Takes the Python string literal that starts `text` off it.
std::string take_literal(std::string_view& text) {
  const char quote = text.front();
  std::string value;
  std::size_t at = 1;
  for (; at < text.size() && text[at] != quote; ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      value += text[at];
      continue;
    }
    const char letter = text[++at];
    const std::string_view digits = text.substr(at + 1, letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0);
    std::uint32_t code = 0;
    const std::size_t used = std::from_chars(digits.begin(), digits.end(), code, 16).ptr - digits.begin();
    if (used > 0) {
      append_character(value, code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0xFFFD : code);
    } else {
      value += letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter == 't' ? '\t' : letter;
    }
    at += used;
  }
  text.remove_prefix(std::min(at + 1, text.size()));
  return value;
}

// Hugging Face and pandas write a question's answers into one cell as Python prints them:
//   {'text': array(['a', 'b'], dtype=object), 'answer_start': array([3, 9], dtype=int32)}   or   ['a', 'b']
std::optional<std::vector<RawAnswer>> parse_printed_answers(std::string_view cell) {
  const bool printed = cell == "[]" || ((cell.ends_with('}') || cell.ends_with(']')) &&
                                        (cell.starts_with('{') || cell.starts_with('[')) &&
                                        cell.find_first_not_of("[{ ") == cell.find_first_of("'\""));
  if (!printed) return std::nullopt;
  std::vector<RawAnswer> answers;
  std::vector<std::int64_t> starts;
  std::string key = "text";
  for (char before = 0; !cell.empty();) {
    if (cell.front() == '\'' || cell.front() == '"') {
      std::string literal = take_literal(cell);
      if (cell.starts_with(':')) {
        key = std::move(literal);
      } else if (key == "text") {
        answers.push_back({std::move(literal)});
      }
      continue;
    }
    // The digits of "int32" follow a letter or a digit.
    if (std::int64_t start = 0; key == "answer_start" && std::string_view("[( ,:").find(before) != npos &&
                                std::from_chars(cell.begin(), cell.end(), start).ec == std::errc()) {
      starts.push_back(start);
    }
    before = cell.front();
    cell.remove_prefix(1);
  }
  for (std::size_t i = 0; i < answers.size() && starts.size() == answers.size(); ++i) answers[i].start = starts[i];
  return answers;
}

const Names passage_names = {"context", "passage", "paragraph"};
const Names question_names = {"question", "query"};

struct Columns {
  explicit Columns(const Table& table)
      : passage(table.column(passage_names)),
        question(table.column(question_names)),
        id(table.column({"id", "qid", "question id"})),
        title(table.column({"title"})),
        answer(table.column({"answer", "answers", "answer text", "answers.text", "gold answer", "gold"})),
        start(table.column({"answer start", "answers.answer_start", "start", "offset", "answer offset"})),
        impossible(table.column({"is impossible", "unanswerable"})) {}

  std::optional<std::size_t> passage, question, id, title, answer, start, impossible;
};

std::string_view cell(const TableRow& row, std::optional<std::size_t> column) {
  return column ? std::string_view(row.cells[*column]) : "";
}

// Nothing for a missing value.
template <class Parse>
auto parse_cell(std::string_view text, Parse parse, const TableRow& row, const Path& file, std::string_view wanted) {
  const auto value = parse(text);
  if (!value && !is_missing_value(text)) {
    throw InputError(strf("{} has '{}' at line {} where {} belongs; correct it, or leave the cell empty.",
                          file.string(), text, row.line, wanted));
  }
  return value;
}

RawQuestion read_question(const TableRow& row, const Columns& columns, const Path& file) {
  RawQuestion question{.id = std::string(trimmed(cell(row, columns.id))),
                       .text = std::string(trimmed(cell(row, columns.question)))};
  question.impossible = parse_cell(cell(row, columns.impossible), parse_flag, row, file, "true or false");
  const std::string_view answer = trimmed(cell(row, columns.answer));
  auto listed = parse_printed_answers(answer);
  // An answer that stands in the passage is meant as it is written, brackets and all.
  if (listed && (listed->empty() || cell(row, columns.passage).find(answer) == npos)) {
    question.answers = std::move(*listed);
    question.lists_answers = true;
    // Flattened exports list the offsets in a cell of their own: [3, 9] or [3 9].
    std::string_view starts = cell(row, columns.start);
    for (RawAnswer& one : question.answers) {
      starts.remove_prefix(std::min(starts.find_first_of("-0123456789"), starts.size()));
      const std::string_view number = starts.substr(0, starts.find_first_of(" ,]"));
      if (!one.start) one.start = parse_offset(number);
      starts.remove_prefix(number.size());
    }
  } else {
    const auto start = parse_cell(cell(row, columns.start), parse_offset, row, file, "a whole number");
    question.answers.push_back({std::string(answer), start});
  }
  return question;
}

}  // namespace

CheckedDataset parse_table_dataset(std::string_view bytes, const Path& file) {
  Table table = parse_table(bytes, file.string(), {passage_names, question_names});
  if (table.rows.empty()) throw InputError(strf("{} has a header but no questions; add some rows.", file.string()));
  const Columns columns(table);
  DatasetBuilder builder(file);
  for (TableRow& row : table.rows) {
    RawQuestion question = read_question(row, columns, file);
    if (question.text.empty()) {
      throw InputError(strf("{} has no question at line {}; add one, or delete the row.", file.string(), row.line));
    }
    Passage passage{std::string(trimmed(cell(row, columns.title))), std::move(row.cells[*columns.passage])};
    builder.add_row(std::move(passage), std::move(question));
  }
  return builder.finish("CSV or TSV", /*empty_means_unanswerable=*/true);
}

}  // namespace outspan
