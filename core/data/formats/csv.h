#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/names.h"

namespace outspan {

struct TableRow {
  std::size_t line = 0;            // where the row starts in the file, from 1
  std::vector<std::string> cells;  // as many as the header has, untrimmed
};

struct Table {
  std::vector<std::string> header;  // as written, less the spaces around each name
  std::vector<TableRow> rows;       // without the empty ones
  std::size_t unquoted_line = 0;    // the first of a TSV whose quotes could have joined cells, and were read as text

  // The column with the first of these names that is there. Case, spaces, "_" and "-" do not count.
  std::optional<std::size_t> column(const Names& names) const;
};

// Reads CSV, with commas or semicolons, or TSV. The header is the first row that has, for each entry of `required`, a
// column with one of its names; titles above it are skipped. Throws InputError, naming `origin` and the line, if there
// is no such row, the text is not UTF-8, a quote never closes, or a row has more cells than the header.
Table parse_table(std::string_view bytes, const std::string& origin, const std::vector<Names>& required);

// As parse_table, but where the header lacks a wanted column, it is for the caller to say so.
Table scan_table(std::string_view bytes, const std::string& origin, const std::vector<Names>& wanted);

// As scan_table, for rows that are already cells. Columns without a name are kept.
Table table_of_rows(std::vector<TableRow> rows, const std::string& origin, const std::vector<Names>& wanted);

// A column's name in lower case and without spaces, "_" or "-", as names are compared.
std::string column_key(std::string_view name);

// One row and its "\n", quoted where needed.
std::string csv_row(const std::vector<std::string>& cells, char separator = ',');

}  // namespace outspan
