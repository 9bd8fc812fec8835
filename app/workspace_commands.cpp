#include "app/workspace_commands.h"

#include <algorithm>
#include <iostream>
#include <set>

#include "app/terminal.h"
#include "core/engine/torch_engine.h"
#include "core/report/score_table.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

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

}  // namespace

Engines torch_engines() {
  return {device_names, [](const std::string& device) { return make_engine(device); }};
}

void print_results(const Workspace& workspace, const std::vector<ModelScores>& rows, const Names& against) {
  std::vector<ScoreLine> lines;
  lines.reserve(rows.size());
  for (const ModelScores& row : rows) lines.push_back({&row});
  for (const std::string& name : against) refer_to_named(lines, name);
  work_out_differences(workspace, lines);
  if (lines.empty()) std::cerr << "There are no results yet.\n";
  std::set<std::string> printed;
  for (const ScoreLine& first : lines) {
    if (!printed.insert(first.scores->split.name).second) continue;
    std::vector<ScoreLine> table;
    for (const ScoreLine& line : lines) {
      if (line.scores->split.name == first.scores->split.name) table.push_back(line);
    }
    if (printed.size() > 1) std::cout << '\n';
    print_aligned(reading_table(table));
  }
}

}  // namespace outspan
