#pragma once

#include "core/data/formats/csv.h"
#include "core/data/formats/records.h"

namespace outspan {

// One document, or JSON Lines. The text is UTF-8.
void read_json_records(std::string_view text, const std::string& origin, const RecordReader& reader);

// Parquet, or either of Arrow's own formats.
void read_arrow_records(std::string_view bytes, const Path& file, const RecordReader& reader);

// A workbook's sheet: its rows that are not empty, each with its number.
struct Worksheet {
  std::string name;
  std::vector<TableRow> rows;
};

// As a spreadsheet shows it, to 15 digits.
inline std::string sheet_number(double number) {
  return strf("{:.15g}", number);
}

// Hidden sheets are left out where the format says which they are.
std::vector<Worksheet> read_xlsx(std::string_view bytes, const Path& file);
std::vector<Worksheet> read_xls(const Path& file);

struct BinaryContainer {
  std::string_view magic;
  std::string_view extension;  // where the first bytes do not tell
  const char* format;
  std::vector<Worksheet> (*sheets)(std::string_view bytes, const Path& file) = nullptr;  // null if Arrow reads it
};

// Null for text.
const BinaryContainer* binary_container(std::string_view bytes, const Path& file);

// The first sheet that has passages and questions.
void read_sheet_records(std::vector<Worksheet> sheets, const Path& file, const RecordReader& reader);
void read_table_records(Table table, bool numbered_by_line, const Path& file, const RecordReader& reader);

// For a container whose library this build lacks.
[[noreturn]] inline void refuse_without(std::string_view library, const Path& file) {
  throw InputError(
      strf("{} cannot be read, because this copy of Outspan was built without {}; export it as CSV UTF-8 "
           "or JSON Lines.",
           file.string(), library));
}

}  // namespace outspan
