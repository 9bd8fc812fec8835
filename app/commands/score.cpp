#include <iostream>

#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/terminal.h"
#include "core/text/offsets.h"

namespace outspan {
namespace {

struct ScoreOptions {
  std::vector<Path> data;
  std::string predictions;
  std::string language;
  bool json = false;
};

void print_scores(std::vector<std::pair<std::string, Scores>> lines) {
  for (auto& [name, scores] : lines) name = printable(name);
  std::size_t width = 7;
  for (const auto& [name, scores] : lines) width = std::max(width, count_code_points(name));
  std::cout << strf("{:{}}  {:>6}  {:>6}  {:>9}  {:>7}\n", "Dataset", width, "EM", "F1", "Questions", "Missing");
  for (const auto& [name, scores] : lines) {
    std::cout << (scores.questions == 0 ? strf("{:{}}  no labels\n", name, width)
                                        : strf("{:{}}  {:6.2f}  {:6.2f}  {:9}  {:7}\n", name, width, scores.em(),
                                               scores.f1(), scores.questions, scores.missing));
  }
}

std::vector<std::pair<std::string, Scores>> table_lines(const std::vector<std::pair<std::string, ScoresApart>>& named) {
  std::vector<std::pair<std::string, Scores>> lines;
  for (const auto& [name, scores] : named) {
    lines.emplace_back(name, scores.all);
    if (scores.unanswerable.questions == 0) continue;
    if (scores.answerable.questions > 0) lines.emplace_back("  answerable", scores.answerable);
    lines.emplace_back("  unanswerable", scores.unanswerable);
  }
  return lines;
}

Json apart_json(const ScoresApart& scores) {
  Json json = scores_json(scores.all);
  if (scores.unanswerable.questions == 0) return json;
  json["answerable"] = scores_json(scores.answerable);
  json["unanswerable"] = scores_json(scores.unanswerable);
  return json;
}

void run_score(const ScoreOptions& options) {
  const std::vector<Dataset> datasets = read_labelled(options.data, options.language);
  const std::vector<Predictions> predictions = place_and_warn(read_answer_set(options.predictions), datasets);
  std::vector<std::pair<std::string, ScoresApart>> lines;
  ScoresApart pooled;
  for (std::size_t i = 0; i < datasets.size(); ++i) {
    const ScoresApart scores = score_apart(datasets[i], predictions[i]);
    lines.emplace_back(datasets[i].name, scores);
    pooled += scores;
  }
  if (!options.json) {
    if (lines.size() > 1) lines.emplace_back("All", pooled);
    print_scores(table_lines(lines));
    std::cout << language_lines(datasets);
    return;
  }
  Json result = apart_json(pooled);
  result["missing"] = pooled.all.missing;
  result["language"] = language_json(datasets);
  for (const auto& [name, scores] : lines) result["datasets"][name] = apart_json(scores);
  print_json(result);
}

void add_score_command(CLI::App& program) {
  const auto options = std::make_shared<ScoreOptions>();
  CLI::App& command = *program.add_subcommand("score", "Score predictions by exact match and F1");
  command.add_option("DATA", options->data, "Files or folders of labelled questions")->required()->default_str("");
  command.add_option("--predictions", options->predictions, predictions_help)->required()->type_name("FILE");
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print JSON instead of a table");
  command.footer("Scores run from 0 to 100. A missing prediction scores 0, and the total pools the questions.");
  add_data_options(command);
  command.callback([options] { run_score(*options); });
}

const bool score_command_added = register_command(30, add_score_command);

}  // namespace
}  // namespace outspan
