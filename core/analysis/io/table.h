#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/names.h"

namespace outspan {

// Cells are plain text; each writer escapes them so that they stay text.
struct TextTable {
  struct Column {
    std::string title;
    bool numeric = false;  // right-aligned; its cells are ours, so a leading minus is not guarded
  };
  std::vector<Column> columns;
  std::vector<Names> rows;
  std::string caption;  // left out of CSV
};

// For spreadsheets: with a byte-order mark, and an apostrophe before text that would run as a formula.
std::string to_csv(const TextTable& table);
std::string to_markdown(const TextTable& table);
// Needs the booktabs package, and tabularx if a column holds long text.
std::string to_latex(const TextTable& table);

// By extension: .csv, .md or .tex. Throws InputError for any other.
void write_table(const Path& file, const TextTable& table);

}  // namespace outspan
