#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/names.h"
#include "core/text/span.h"

namespace outspan {

// Cells are plain text; each writer escapes them so that they stay text.
struct TextTable {
  struct Column {
    std::string title;
    bool numeric = false;  // right-aligned; its cells are ours, so a leading minus is not guarded
    std::string group;     // a heading that it shares with its neighbours: "race" over "EM" and "F1"

    std::string heading() const { return group.empty() ? title : group + " " + title; }
  };
  std::vector<Column> columns;
  std::vector<Names> rows;
  std::string caption;                                       // this and the rest are left out of CSV
  Names notes;                                               // paragraphs below the table
  std::map<std::pair<std::size_t, std::size_t>, Span> bold;  // part of a cell, by row and column
};

// For spreadsheets: with a byte-order mark, and an apostrophe before text that would run as a formula.
std::string to_csv(const TextTable& table);
std::string to_markdown(const TextTable& table);
// Its first line names the packages that it needs. A table with groups shrinks to the line; in others, long text wraps.
std::string to_latex(const TextTable& table);

// For writers: a row's cells, escaped, with their bold parts between `open` and `close`.
Names marked_up_row(const TextTable& table, std::size_t row, std::string (*escape)(std::string_view),
                    std::string_view open, std::string_view close);

// Text that Markdown shows as it is.
std::string markdown_text(std::string_view text);

// By extension: .csv, .md or .tex. Throws InputError for any other.
void write_table(const Path& file, const TextTable& table);

}  // namespace outspan
