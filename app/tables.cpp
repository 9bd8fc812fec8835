#include "app/tables.h"

#include <algorithm>
#include <iostream>

#include "app/terminal.h"
#include "core/text/offsets.h"

namespace outspan {

void print_aligned(TextTable table) {
  Names& titles = *table.rows.emplace(table.rows.begin());
  for (const TextTable::Column& column : table.columns) titles.push_back(column.heading());
  std::vector<std::size_t> widths(table.columns.size());
  for (Names& row : table.rows) {
    std::ranges::transform(row, row.begin(), printable);
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], count_code_points(row[i]));
  }
  std::cout << printable(table.caption) << '\n';
  for (const Names& row : table.rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - count_code_points(row[i]), ' ');
      line += (table.columns[i].numeric ? padding + row[i] : row[i] + padding) + "  ";
    }
    std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
  for (const std::string& note : table.notes) std::cout << printable(note) << '\n';
}

}  // namespace outspan
