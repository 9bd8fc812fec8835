// Workbooks, Parquet and Arrow, which go to the readers of tables and of JSON.

#include <algorithm>

#include "core/analysis/io/answer_fields.h"
#include "core/analysis/io/answer_readers.h"

namespace outspan {
namespace {

// Unlike a dataset, predictions have no column that tells their sheet from one of data or scores.
Table table_with_ids(std::vector<Worksheet> sheets, const std::string& origin) {
  const Names& ids = names_of_field(AnswerField::id);
  Table chosen;
  Names found;
  for (Worksheet& sheet : sheets) {
    Table table = table_of_rows(std::move(sheet.rows), origin, {ids});
    if (!table.column(ids) || table.rows.empty()) continue;
    found.push_back("'" + sheet.name + "'");
    chosen = std::move(table);
  }
  if (found.empty()) throw InputError(strf("{} has no rows under a column named {}; name one so.", origin, join(ids)));
  if (found.size() > 1) {
    throw InputError(strf("{} has ids in the sheets {}; save the one with the predictions as a file of its own.",
                          origin, join(found, "and")));
  }
  return chosen;
}

// A table's own header is row 0.
Worksheet as_sheet(const std::vector<Value>& records) {
  Worksheet sheet{.rows = {{}}};
  for (const Value& member : records.front().items) sheet.rows[0].cells.push_back(member.name);
  for (const Value& record : records) {
    TableRow& row = sheet.rows.emplace_back(sheet.rows.size());
    for (const Value& member : record.items) row.cells.push_back(cell_text(member));
  }
  return sheet;
}

bool is_nested(const Value& record) {
  return std::ranges::any_of(record.items, [](const Value& member) { return member.is_list() || member.is_object(); });
}

}  // namespace

std::vector<AnswerSet> read_answer_container(const BinaryContainer& container, std::string_view bytes, const Path& file,
                                             const std::string& name, const std::string& column) {
  const std::string origin = file.string();
  const auto read_sheets = [&](std::vector<Worksheet> sheets) {
    return read_answer_table(table_with_ids(std::move(sheets), origin), /*numbered_by_line=*/false, origin, name,
                             column);
  };
  if (container.sheets) return read_sheets(container.sheets(bytes, file));

  std::vector<Value> records;
  read_arrow_records(bytes, file,
                     {.question_keys = names_of_field(AnswerField::id),
                      .record = [&](const Record& record) { records.push_back(record.fields); }});
  if (!column.empty() || std::ranges::none_of(records, is_nested)) return read_sheets({as_sheet(records)});
  std::string lines;
  for (const Value& record : records) lines += cell_text(record) + '\n';
  return {read_answer_json(lines, origin, name)};
}

}  // namespace outspan
