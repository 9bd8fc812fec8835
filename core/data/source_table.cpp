#include "core/data/source_table.h"

#include <map>

#include "core/data/formats/csv.h"
#include "core/data/formats/mapping/chosen.h"
#include "core/text/offsets.h"

namespace outspan {

SourceTable read_source_table(const Path& file, const DatasetOptions& options) {
  SourceTable table;
  // A name may head several columns, so each is known by how many of its name came before.
  std::map<std::pair<std::string, std::size_t>, std::size_t> columns;
  RecordReader reader = reader_for(options.columns);
  reader.record = [&](const Record& record) {
    Names& row = table.rows.emplace_back();
    std::map<std::string_view, std::size_t> seen;
    for (const Value& member : record.fields.items) {
      const auto [column, fresh] = columns.try_emplace({member.name, seen[member.name]++}, table.header.size());
      if (fresh) table.header.push_back(member.name);
      row.resize(table.header.size());
      row[column->second] = cell_text(member);
    }
  };
  read_records(read_data_bytes(file), file, reader);
  for (Names& row : table.rows) row.resize(table.header.size());
  return table;
}

SourceTable preview_source_table(const Path& file, std::size_t rows, const DatasetOptions& options) {
  constexpr std::size_t max_characters = 300;
  SourceTable table;
  std::vector<Value> records;
  sample_records(read_data_bytes(file), file, reader_for(options.columns), [&](const Record& record) {
    add_paths(records.emplace_back(record.fields), table.header);
    return records.size() < rows;
  });
  for (const Value& record : records) {
    Names& row = table.rows.emplace_back();
    for (const std::string& path : table.header) {
      Value made;
      const Value* value = find_path(record, column_key(path), made);
      const std::string text = value ? cell_text(*value) : "";
      row.push_back(text.substr(0, Offsets(text).byte_of_code_point(max_characters)));
    }
  }
  return table;
}

}  // namespace outspan
