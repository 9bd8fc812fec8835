#include "core/report/score_lines.h"

#include <algorithm>
#include <tuple>

#include "core/report/score_table.h"

namespace outspan {
namespace {

bool same_row(const ModelScores& a, const ModelScores& b) {
  return a.name == b.name && a.split.name == b.split.name && a.warnings == b.warnings && !a.answers.empty() &&
         a.planned_seeds == b.planned_seeds &&
         std::ranges::equal(a.answers, b.answers, {}, &StoredModel::answers, &StoredModel::answers);
}

bool repeats(const ScoreLine& line, const ScoreLine& earlier) {
  if (!same_row(*line.scores, *earlier.scores)) return false;
  return !line.compared() || (earlier.compared() && same_row(*line.reference, *earlier.reference));
}

}  // namespace

void refer_to_first(std::span<ScoreLine> lines) {
  std::map<std::tuple<RunId, std::string, std::optional<Decoder>>, const ModelScores*> firsts;
  for (ScoreLine& line : lines) {
    const ModelScores& row = *line.scores;
    line.reference = firsts.try_emplace({row.run, row.split.name, row.decoder}, &row).first->second;
  }
}

void refer_to_named(std::span<ScoreLine> lines, const std::string& name) {
  std::set<std::string> names;
  std::set<std::string> meant;  // ids, since a model's marks differ from split to split
  for (const ScoreLine& line : lines) {
    const ModelScores& row = *line.scores;
    names.insert({row.model, row.name});
    if (row.model == name || row.name == name || is_printed_as(row, name)) meant.insert(row.id);
  }
  if (meant.empty())
    throw InputError(strf("No result is of a model '{}'; {}", name, suggest(name, {names.begin(), names.end()})));
  for (const ScoreLine& candidate : lines) {
    const ModelScores& base = *candidate.scores;
    if (!meant.contains(base.id)) continue;
    for (ScoreLine& line : lines) {
      const ModelScores& row = *line.scores;
      if (row.split.name != base.split.name || !difference_obstacle(base, row).empty()) continue;
      if (!line.reference || row.run == base.run) line.reference = &base;
    }
  }
}

void drop_repeats(std::vector<ScoreLine>& lines) {
  std::vector<ScoreLine> kept;
  for (const ScoreLine& line : lines) {
    if (std::ranges::none_of(kept, [&](const ScoreLine& earlier) { return repeats(line, earlier); }))
      kept.push_back(line);
  }
  lines = std::move(kept);
}

void work_out_differences(const Workspace& workspace, std::span<ScoreLine> lines) {
  for (ScoreLine& line : lines) {
    if (line.compared() && !line.difference)
      line.difference = difference_from(workspace, *line.reference, *line.scores);
  }
}

}  // namespace outspan
