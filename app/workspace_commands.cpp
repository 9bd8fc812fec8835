#include "app/workspace_commands.h"

#include <algorithm>
#include <iostream>
#include <set>

#include "app/tables.h"
#include "app/terminal.h"
#include "core/engine/torch_engine.h"
#include "core/report/score_table.h"

namespace outspan {

Engines torch_engines() {
  return {device_names, [](const std::string& device) { return make_engine(device); }};
}

void print_results(const Workspace& workspace, const std::vector<ModelScores>& rows, const Names& against) {
  std::vector<ScoreLine> lines;
  lines.reserve(rows.size());
  for (const ModelScores& row : rows) lines.push_back({&row});
  for (const std::string& name : against) refer_to_named(lines, name);
  drop_repeats(lines);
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
