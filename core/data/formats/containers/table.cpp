#include <map>

#include "core/data/formats/containers/containers.h"

namespace outspan {

void read_table_records(Table table, bool numbered_by_line, const Path& file, const RecordReader& reader) {
  if (table.rows.empty()) {
    throw InputError(strf("{} has a header but no questions; add some rows.", file.string()));
  }
  Record record{{Value::Kind::object}};
  std::map<std::string, std::size_t> seen;
  for (const std::string& name : table.header) {
    record.fields.add_member(name, {Value::Kind::cell});
    // A second "answer" is "answer.1", as in pandas.
    std::string& key = record.fields.items.back().key;
    if (const std::size_t earlier = seen[key]++; earlier > 0) key += strf(".{}", earlier);
  }
  for (TableRow& row : table.rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) record.fields.items[i].text = std::move(row.cells[i]);
    record.place = {row.line, numbered_by_line};
    reader.record(record);
  }
}

void read_sheet_records(std::vector<Worksheet> sheets, const Path& file, const RecordReader& reader) {
  std::erase_if(sheets, [](const Worksheet& sheet) { return sheet.rows.empty(); });
  if (sheets.empty()) throw InputError(strf("{} is empty; check that it is the right file.", file.string()));
  std::optional<Table> chosen;
  std::optional<Table> longest;  // whose columns the refusal will list
  for (Worksheet& sheet : sheets) {
    Table table =
        table_of_rows(std::move(sheet.rows), file.string(), {reader.passage_columns, reader.question_columns});
    if (!table.column(reader.passage_columns) || !table.column(reader.question_columns) || table.rows.empty()) {
      if (!longest || table.rows.size() > longest->rows.size()) longest = std::move(table);
    } else if (chosen) {
      reader.warn(
          strf("The sheet '{}' holds questions too, and is not read; save it as a file of its own.", sheet.name));
    } else {
      chosen = std::move(table);
    }
  }
  read_table_records(std::move(chosen ? *chosen : *longest), /*numbered_by_line=*/false, file, reader);
}

}  // namespace outspan
