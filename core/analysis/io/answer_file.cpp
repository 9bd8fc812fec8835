#include "core/analysis/io/answer_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/analysis/io/answer_json.h"
#include "core/data/formats/csv.h"
#include "core/text/offsets.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

const Names id_columns = {"id", "qid", "question id", "uuid"};
const Names prediction_columns = {"predicted", "prediction", "prediction text", "predicted answer"};
const Names gold_columns = {"answer", "answers", "answer text", "gold", "gold answer", "label", "reference"};
const Names data_columns = {"question", "context", "passage",      "paragraph",     "snippet", "title",
                            "dataset",  "start",   "answer start", "is impossible", "index",   "unnamed: 0"};

bool is_one_of(const std::string& column, const Names& names) {
  return Table{{column}}.column(names).has_value();
}

// The columns that hold a model's answers.
std::vector<std::size_t> model_columns(const Table& table) {
  if (const auto predicted = table.column(prediction_columns)) return {*predicted};
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < table.header.size(); ++i) {
    const std::string& name = table.header[i];
    if (name.empty() || is_one_of(name, id_columns) || is_one_of(name, data_columns)) continue;
    // Beside questions or models, "answer" is the gold one; beside ids alone it is the prediction.
    if (!is_one_of(name, gold_columns) || table.header.size() == 2) columns.push_back(i);
  }
  return columns;
}

std::vector<AnswerSet> read_answer_table(std::string_view text, const Path& file, const std::string& wanted) {
  const std::string origin = file.string();
  const Table table = parse_table(text, origin, {id_columns});
  std::vector<std::size_t> columns = model_columns(table);
  if (!wanted.empty()) {
    const auto exact = std::ranges::find(table.header, wanted);
    const auto column = exact != table.header.end() ? exact - table.header.begin() : table.column({wanted});
    if (!column) {
      Names choices;
      for (const std::size_t index : columns) choices.push_back(table.header[index]);
      throw InputError(strf("{} has no column '{}'; {}", origin, wanted, suggest(wanted, choices)));
    }
    columns = {*column};
  }
  if (columns.empty()) throw InputError(strf("{} has no column of predictions; add one named Predicted.", origin));

  const std::size_t id_column = *table.column(id_columns);
  std::vector<AnswerSet> sets;
  for (const std::size_t column : columns) {
    const std::string& name = table.header[column];
    if (std::ranges::count(table.header, name) > 1) {
      throw InputError(strf("{} has two columns named '{}'; rename one.", origin, name));
    }
    const bool generic = is_one_of(name, prediction_columns) || is_one_of(name, gold_columns);
    AnswerSet& set = sets.emplace_back(generic ? file.stem().string() : name);
    for (const TableRow& row : table.rows) {
      const std::string id(trimmed(row.cells[id_column]));
      const std::string place = strf("{}, line {}", origin, row.line);
      if (id.empty()) throw InputError(strf("{}: the id is empty; fill it in, or delete the row.", place));
      add_read_answer(set, id, {{{std::string(trimmed(row.cells[column]))}}}, place);
    }
  }
  return sets;
}

std::string extension_of(const Path& file) {
  return lowercase(file.extension().string());
}

}  // namespace

std::vector<AnswerSet> read_answer_sets(const std::string& file) {
  const auto [path, column] = split_answer_source(file);
  const std::string bytes = read_file(path);
  const std::string_view text = utf8_text(bytes, path.string());
  const std::string_view content = trimmed(text);
  if (content.empty()) throw InputError(strf("{} is empty; name a file of predictions.", path.string()));
  const std::string extension = extension_of(path);
  const bool json =
      extension == ".json" || (extension != ".csv" && (content.starts_with('{') || content.starts_with('[')));
  if (!json) return read_answer_table(text, path, column);

  if (!column.empty()) throw InputError(strf("{} is JSON and has no columns; leave out '#{}'.", path.string(), column));
  std::vector<AnswerSet> sets = {{path.stem().string()}};
  read_answer_json(text, path.string(), sets.front());
  return sets;
}

std::pair<Path, std::string> split_answer_source(const std::string& file) {
  std::error_code unknown;
  if (fs::exists(file, unknown)) return {file, ""};
  // Either part may itself hold a '#'.
  for (auto mark = file.find('#'); mark != std::string::npos; mark = file.find('#', mark + 1)) {
    if (fs::is_regular_file(file.substr(0, mark), unknown)) return {file.substr(0, mark), file.substr(mark + 1)};
  }
  return {file, ""};
}

AnswerSet read_answer_set(const std::string& file) {
  std::vector<AnswerSet> sets = read_answer_sets(file);
  if (sets.size() == 1) return std::move(sets.front());
  Names names;
  for (const AnswerSet& set : sets) names.push_back(set.name);
  throw InputError(
      strf("{} holds several models ({}); pick one, as in '{}#{}'.", file, join(names, "and"), file, names.front()));
}

void add_answers(AnswerSet& set, const Dataset& dataset, const Predictions& predictions) {
  for (std::size_t i = 0; i < dataset.questions.size(); ++i) {
    const std::string& id = dataset.questions[i].id;
    if (!set.by_id.emplace(id, predictions.at(i)).second) {
      throw InputError(strf("{} shares the id '{}' with another dataset; write one file of answers for each dataset.",
                            dataset.name, id));
    }
  }
}

void check_answer_file_name(const Path& file) {
  if (extension_of(file) == ".json" || extension_of(file) == ".csv") return;
  throw InputError(strf("{} does not say which format to write; end the name in .json or .csv.", file.string()));
}

void write_answer_set(const Path& file, const AnswerSet& set) {
  check_answer_file_name(file);
  std::string csv = csv_row({"Id", "Predicted"});
  auto object = nlohmann::json::object();
  const bool as_csv = extension_of(file) == ".csv";
  for (const auto& [id, prediction] : set.by_id) {
    if (prediction.missing()) continue;
    if (as_csv) {
      csv += csv_row({id, prediction.candidates.front().text});
    } else {
      object[id] = prediction.candidates.front().text;
    }
  }
  write_file(file, as_csv ? csv : object.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace outspan
