#include "core/report/score_lines.h"

#include <tuple>

namespace outspan {

void refer_to_first(std::span<ScoreLine> lines) {
  std::map<std::tuple<RunId, std::string, std::optional<Decoder>>, const ModelScores*> firsts;
  for (ScoreLine& line : lines) {
    const ModelScores& row = *line.scores;
    line.reference = firsts.try_emplace({row.run, row.split.name, row.decoder}, &row).first->second;
  }
}

void refer_to_named(std::span<ScoreLine> lines, const std::string& name) {
  std::set<std::string> names;
  for (const ScoreLine& candidate : lines) {
    const ModelScores& base = *candidate.scores;
    names.insert({base.model, base.name});
    if (base.model != name && base.name != name) continue;
    for (ScoreLine& line : lines) {
      const ModelScores& row = *line.scores;
      if (row.split.name != base.split.name || !difference_obstacle(base, row).empty()) continue;
      if (!line.reference || row.run == base.run) line.reference = &base;
    }
  }
  if (names.contains(name)) return;
  throw InputError(strf("No result is of a model '{}'; {}", name, suggest(name, {names.begin(), names.end()})));
}

void work_out_differences(const Workspace& workspace, std::span<ScoreLine> lines) {
  for (ScoreLine& line : lines) {
    if (line.compared() && !line.difference)
      line.difference = difference_from(workspace, *line.reference, *line.scores);
  }
}

}  // namespace outspan
