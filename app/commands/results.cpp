#include <algorithm>
#include <set>

#include <iostream>
#include "app/command.h"
#include "app/tables.h"
#include "app/terminal.h"
#include "app/workspace_commands.h"
#include "core/experiment/field_json.h"
#include "core/report/selection_scores.h"
#include "core/store/runs/monitor.h"

namespace outspan {
namespace {

struct ResultsOptions {
  std::string workspace;
  std::optional<RunId> run;
  Names against;
  std::string dataset;
  bool archived = false;
  bool imported = false;
  bool unlabelled = false;
  bool selection = false;
  bool json = false;
};

// What the entries of runs and imports have in common. What only a run has is null until it is set.
Json entry_json(const ModelScores& row, const std::string& dataset) {
  const auto set = std::ranges::find(row.split.sets, dataset, &QuestionSet::dataset);
  const bool has_language = set != row.split.sets.end() && !set->language.empty();
  return {{"model", row.name},
          {"dataset", dataset},
          {"em", nullptr},
          {"f1", nullptr},
          {"questions", 0},
          {"split", row.split.name},
          {"model_name", row.model},
          {"seed", nullptr},
          {"run", nullptr},
          {"run_name", nullptr},
          {"decoder", nullptr},
          {"selection", nullptr},
          {"scale", nullptr},
          {"train_seconds", nullptr},
          {"name", row.name},
          {"letter", row.letter},
          {"imported", row.is_import()},
          {"warnings", row.warnings_on(dataset)},
          {"language", has_language ? Json(set->language) : Json()},
          {"max_answer_tokens", nullptr},
          {"no_answer", nullptr},
          {"no_answer_threshold", nullptr},
          {"readings", nullptr},
          {"answerable", nullptr},
          {"unanswerable", nullptr}};
}

Json part_json(const PartScores& part) {
  const bool known = part.questions > 0;
  return {
      {"em", known ? Json(part.em) : Json()}, {"f1", known ? Json(part.f1) : Json()}, {"questions", part.questions}};
}

Json selection_json(const Workspace& workspace, const Result& result) {
  Json list = Json::array();
  for (const auto& [trial, choice] : selection_scores(workspace, result)) {
    list.push_back({{"stage", trial->stage + 1},
                    {"settings", choice.log.empty() ? Json() : settings_to_json(trial->settings)},
                    {"update", choice.update},
                    {"score", choice.score},
                    {"gain", choice.folds ? Json(choice.folds->gain) : Json()},
                    {"error", choice.folds ? Json(choice.folds->error) : Json()}});
  }
  return list;
}

Json result_json(const ModelScores& row, const Result& result) {
  double seconds = 0;
  for (const auto& [step, spent] : result.training) seconds += spent;
  const PlannedResult& planned = *result.planned;
  Json entry = entry_json(row, result.data->dataset);
  entry.update(Json{{"model", planned.label()},
                    {"questions", result.score.questions},
                    {"run", row.run},
                    {"run_name", row.run_name},
                    {"decoder", name_of(result.score.decoder)},
                    {"selection", name_of(planned.selection)},
                    {"scale", row.scale},
                    {"train_seconds", seconds}});
  if (const std::optional<AnswerRules>& rules = result.score.rules) {
    entry["max_answer_tokens"] = rules->max_answer_tokens;
    entry["no_answer"] = rules->no_answer();
    entry["no_answer_threshold"] = rules->no_answer_threshold;
    entry["readings"] = rules->readings;
  }
  if (result.score.answerable) entry["answerable"] = part_json(*result.score.answerable);
  if (result.score.unanswerable) entry["unanswerable"] = part_json(*result.score.unanswerable);
  if (planned.seed) entry["seed"] = *planned.seed;
  if (result.score.em && result.score.f1) entry.update(Json{{"em", *result.score.em}, {"f1", *result.score.f1}});
  return entry;
}

Json import_json(const ModelScores& row, const std::string& dataset) {
  Json entry = entry_json(row, dataset);
  if (const auto scores = row.datasets.find(dataset); scores != row.datasets.end()) {
    entry["em"] = scores->second.em.mean;
    entry["f1"] = scores->second.f1.mean;
    entry["questions"] = row.labelled_questions.at(dataset);
  }
  return entry;
}

Json results_json(const Workspace& workspace, const Snapshot& snapshot, const std::vector<ModelScores>& rows,
                  const ResultsOptions& options) {
  Json list = Json::array();
  const auto add = [&](Json entry) {
    if (options.unlabelled || !entry["em"].is_null()) list.push_back(std::move(entry));
  };
  for (const Result& result : snapshot.results) {
    const auto row = std::ranges::find_if(rows, [&](const ModelScores& one) {
      return one.run == result.run && one.model == result.planned->model && one.split.name == result.data->split;
    });
    if (row == rows.end()) continue;
    Json entry = result_json(*row, result);
    if (options.selection) entry["selection_scores"] = selection_json(workspace, result);
    add(std::move(entry));
  }
  for (const ModelScores& row : rows) {
    if (!row.is_import()) continue;
    for (const QuestionSet& set : row.split.sets) add(import_json(row, set.dataset));
  }
  return list;
}

std::vector<ModelScores> on_one_dataset(const std::vector<ModelScores>& rows, const std::string& dataset) {
  std::set<std::string> names;
  std::vector<ModelScores> kept;
  for (const ModelScores& row : rows) {
    for (const auto& [name, scores] : row.datasets) names.insert(name);
    if (row.datasets.contains(dataset)) kept.push_back(on_dataset(row, dataset));
  }
  if (!kept.empty()) return kept;
  throw InputError(strf("No result is on '{}'; {}", dataset, suggest(dataset, {names.begin(), names.end()})));
}

void show_results(const ResultsOptions& options) {
  const Workspace workspace = Workspace::open(options.workspace);
  const auto snapshot = Monitor(workspace).refresh();
  if (options.run && !snapshot->find(*options.run)) {
    throw InputError(strf("{} has no run {}; leave out --run to see them all.", options.workspace, *options.run));
  }
  if (!snapshot->problem.empty()) terminal().warn("Some results may be missing. " + snapshot->problem);
  const auto wanted = [&](const Run& run) {
    return options.run ? run.id == *options.run : options.archived || !run.archived;
  };
  for (const Run& run : snapshot->runs) {
    if (!wanted(run) || run.state == RunState::done) continue;
    const std::string cause = run.failure.empty() ? "." : ": " + run.failure;
    terminal().note(strf("Run {}, {}, is not done ({}){}", run.id, run.name, name_of(run.state), cause));
  }
  Report report = ReportWriter(workspace).write(*snapshot);
  if (options.imported) std::ranges::for_each(report.problems, terminal().warn);
  const auto imports = std::ranges::count_if(report.rows, &ModelScores::is_import);
  if (imports > 0 && !options.imported && !options.json) terminal().note("--imported adds the imported models.");
  std::erase_if(report.rows, [&](const ModelScores& row) {
    return row.is_import() ? !options.imported : !wanted(*snapshot->find(row.run));
  });
  if (options.json) return print_json(results_json(workspace, *snapshot, report.rows, options));
  if (!options.dataset.empty()) report.rows = on_one_dataset(report.rows, options.dataset);
  print_results(workspace, report.rows, options.against);
  if (!options.selection) return;
  std::cout << '\n';
  print_aligned(selection_table(workspace, report.rows));
}

void add_results_command(CLI::App& program) {
  const auto options = std::make_shared<ResultsOptions>();
  CLI::App& command = *program.add_subcommand("results", "Print the scores of a workspace's models");
  command.add_option("--workspace", options->workspace, "The workspace's folder")->type_name("DIR")->required();
  command.add_option("--run", options->run, "Only the run of this number");
  command.add_flag("--archived", options->archived, "Archived runs too");
  command.add_flag("--imported", options->imported, "Imported models too");
  command.add_flag("--selection", options->selection, "Also the scores that chose each model's settings");
  CLI::Option* const json =
      command.add_flag("--json", options->json, "A list with one entry for each model, seed and dataset");
  command.add_flag("--unlabelled", options->unlabelled, "With --json: datasets without labels too, with null scores");
  command
      .add_option("--against", options->against,
                  "Add differences from this model, with intervals; one for each decoder")
      ->type_name("MODEL")
      ->default_str("")
      ->excludes(json);
  command.add_option("--dataset", options->dataset, "Only this dataset's questions")->type_name("NAME")->excludes(json);
  command.callback([options] { show_results(*options); });
}

const bool results_command_added = register_command(11, add_results_command);

}  // namespace
}  // namespace outspan
