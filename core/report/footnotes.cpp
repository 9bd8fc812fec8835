#include <algorithm>
#include <map>
#include <set>

#include "core/report/score_table.h"

namespace outspan {

Names score_footnotes(std::span<const ScoreLine> lines) {
  bool seeds = false;
  bool compared_seeds = false;
  bool reported = false;
  bool warned = false;
  bool confounded = false;
  std::set<std::string> scales;
  std::set<std::string> unlike;
  std::set<std::string> references;
  std::map<std::string, std::set<std::string>> by_language;
  for (const ScoreLine& line : lines) {
    const ModelScores& row = *line.scores;
    seeds = seeds || row.planned_seeds > 1;
    reported = reported || row.selection == Selection::reported;
    if (row.scale < 1) scales.insert(strf("{:g}", row.scale));
    unlike.insert(row.unlike_published.begin(), row.unlike_published.end());
    if (line.compared()) {
      references.insert(line.reference->name);
      compared_seeds = compared_seeds || row.answers.size() > 1 || line.reference->answers.size() > 1;
    }
    for (const QuestionSet& set : row.split.sets) {
      if (!set.language.empty()) by_language[set.language].insert(set.dataset);
    }
    warned = warned || !row.warnings.empty();
    confounded = confounded || !line.warning().empty();
  }
  const auto list = [](const std::set<std::string>& set, const char* last) {
    return join({set.begin(), set.end()}, last);
  };
  Names notes;
  for (const auto& [code, datasets] : by_language) {
    const Language& language = find_language(code);
    notes.push_back(strf("Scored as {}, by {}'s rules: {}.", language.name, language.benchmark, list(datasets, "and")));
  }
  if (seeds) notes.emplace_back("Mean ± SD over seeds.");
  if (!references.empty()) {
    notes.push_back(strf("Differences are pooled, from {}, with a 95% paired bootstrap interval over {}.",
                         references.size() <= 2 ? list(references, "or") : "the first model of each run",
                         compared_seeds ? "seeds and passages" : "passages"));
  }
  if (reported) notes.emplace_back("† Selected on the reported split, so its scores are optimistic.");
  if (!scales.empty())
    notes.push_back(strf("‡ Run on part of the training and evaluated data (scale {}).", list(scales, "or")));
  if (!unlike.empty()) notes.push_back(strf("* Not comparable: ours used {}.", list(unlike, "and")));
  if (warned) notes.emplace_back("§ Has a warning.");
  if (confounded) notes.emplace_back("¶ Trained on different data from its reference.");
  for (const ScoreLine& line : lines) {
    const ModelScores& row = *line.scores;
    if (!row.pretraining_losses.empty()) notes.push_back(strf("{}: {}.", row.name, row.pretraining_losses));
  }
  return notes;
}

Names warning_notes(std::span<const ScoreLine> lines) {
  Names warnings;
  std::map<std::string, Names> holders;
  Names confounded;
  for (const ScoreLine& line : lines) {
    for (const std::string& warning : line.scores->warnings_on()) {
      Names& names = holders[warning];
      if (names.empty()) warnings.push_back(warning);
      add_once(names, line.scores->name);
    }
    const std::string note = "¶ " + line.warning();
    if (!line.warning().empty()) add_once(confounded, note);
  }
  Names notes;
  for (const std::string& warning : warnings) notes.push_back(strf("§ {}: {}", join(holders[warning], "and"), warning));
  notes.insert(notes.end(), confounded.begin(), confounded.end());
  return notes;
}

}  // namespace outspan
