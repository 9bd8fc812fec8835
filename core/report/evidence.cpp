#include "core/report/evidence.h"

#include <fstream>

#include "core/experiment/steps/step_folder.h"

namespace outspan {

std::optional<QuestionSet> Evidence::questions(const PlannedData& data) try {
  if (!questions_.contains(data.id)) {
    questions_.emplace(data.id, index.describe(data_file(workspace.steps(), data.id), data.dataset));
  }
  return questions_.at(data.id);
} catch (const Error&) {
  return std::nullopt;
}

const QuestionKeys* Evidence::keys(const StepId& data) try {
  if (!keys_.contains(data)) keys_.emplace(data, index.keys(data_file(workspace.steps(), data)));
  return &keys_.at(data);
} catch (const Error&) {
  return nullptr;
}

const SourceCounts& Evidence::label_sources(const PlannedData& data) {
  const auto [entry, fresh] = sources_.try_emplace(data.id);
  if (const std::optional<QuestionSet> set = fresh ? questions(data) : std::nullopt)
    entry->second = count_sources(index.dataset(*set));
  return entry->second;
}

// read_events() would go on through every update, and a workspace may hold millions.
const Names& Evidence::opening_notes(const StepId& step) {
  const auto [entry, fresh] = notes_.try_emplace(step);
  if (!fresh) return entry->second;
  std::ifstream log(event_log(workspace.steps() / step));
  for (std::string line; std::getline(log, line);) {
    const std::optional<Event> event = parse_event(line);
    if (!event) continue;
    if (std::holds_alternative<Updated>(*event)) break;
    if (const auto* noted = std::get_if<Noted>(&*event)) entry->second.push_back(noted->text);
  }
  return entry->second;
}

std::vector<SelectionScore> Evidence::choices(const Result& result) {
  return selection_scores(result, [&](const StepId& selector) {
    std::optional<Choice>& choice = choices_[selector];
    if (!choice) choice = read_choice(workspace.steps(), selector);
    return choice;
  });
}

}  // namespace outspan
