#include "core/report/selection_scores.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace outspan {

std::vector<SelectionScore> selection_scores(const Workspace& workspace, const Result& result) {
  return selection_scores(result, [&](const StepId& selector) { return read_choice(workspace.steps(), selector); });
}

std::vector<SelectionScore> selection_scores(const Result& result, const ChoiceReader& read) {
  const std::vector<Trial>& trials = result.plan->trials;
  std::vector<SelectionScore> scores;
  std::set<StepId> seen;
  for (const std::string& log : result.planned->trials) {
    const auto trial = std::ranges::find(trials, log, &Trial::log);
    if (trial == trials.end() || trial->selector.empty() || !seen.insert(trial->selector).second) continue;
    const std::optional<Choice> choice = read(trial->selector);
    if (!choice) continue;
    const auto winner = std::ranges::find(trials, choice->log, &Trial::log);
    scores.push_back({winner == trials.end() ? &*trial : &*winner, *choice});
  }
  return scores;
}

Names kept_trials(const Result& result, const std::vector<SelectionScore>& scores) {
  Names logs = result.planned->trials;
  for (const auto& [first, choice] : scores) {
    if (!choice.log.empty()) continue;
    for (const Trial& trial : result.plan->trials) {
      if (trial.selector == first->selector) std::erase(logs, trial.log);
    }
  }
  return logs;
}

std::string kept_text(const Choice& choice) {
  return strf("update {}{}", choice.update, choice.averaged ? ", averaged with its folds" : "");
}

TextTable selection_table(const Workspace& workspace, const std::vector<ModelScores>& rows) {
  TextTable table{{{"Model"},
                   {"Stage", true},
                   {"Tuned on"},
                   {"Seed", true},
                   {"Chosen"},
                   {"Score", true},
                   {"Gain", true},
                   {"Error", true}}};
  table.caption = "Selection scores";
  table.notes = {
      "A score is F1 on the questions that made the choice, so it is optimistic; for masked LM it is minus the loss.",
      "Cross-validation also gives the best setting's gain over the starting model, and its standard error."};
  std::map<StepId, std::set<std::string>> listed;  // the rows that show each choice
  for (const ModelScores& row : rows) {
    for (const Result& result : row.seeds | std::views::join) {
      for (const auto& [trial, choice] : selection_scores(workspace, result)) {
        const bool member_shows_it = !result.planned->members.empty() && listed.contains(trial->selector);
        if (member_shows_it || !listed[trial->selector].insert(row.id).second) continue;
        const std::string chosen = strf("{}{}{}", trial->label, trial->label.empty() ? "" : ", ", kept_text(choice));
        table.rows.push_back({row.name, std::to_string(trial->stage + 1), trial->tuned_on,
                              std::to_string(trial->settings.seed), choice.log.empty() ? "the starting model" : chosen,
                              strf("{:.2f}", choice.score), choice.folds ? strf("{:+.2f}", choice.folds->gain) : "",
                              choice.folds ? strf("{:.2f}", choice.folds->error) : ""});
      }
    }
  }
  return table;
}

}  // namespace outspan
