#include <set>

#include "app/command.h"
#include "app/terminal.h"
#include "app/workspace_commands.h"
#include "core/store/runs/monitor.h"

namespace outspan {
namespace {

struct ResultsOptions {
  std::string workspace;
  std::optional<RunId> run;
  Names against;
  std::string dataset;
  bool archived = false;
  bool json = false;
};

Json result_json(const Result& result, const Run& run) {
  double seconds = 0;
  for (const auto& [step, spent] : result.training) seconds += spent;
  const PlannedResult& planned = *result.planned;
  return {{"model", planned.label()},
          {"dataset", result.data->dataset},
          {"em", *result.score.em},
          {"f1", *result.score.f1},
          {"questions", result.score.questions},
          {"split", result.data->split},
          {"model_name", planned.model},
          {"seed", planned.seed ? Json(*planned.seed) : Json()},
          {"run", run.id},
          {"run_name", run.name},
          {"decoder", name_of(result.score.decoder)},
          {"selection", name_of(planned.selection)},
          {"scale", run.plan->scale},
          {"train_seconds", seconds}};
}

void keep_dataset(std::vector<ModelScores>& rows, const std::string& dataset) {
  std::set<std::string> names;
  for (ModelScores& row : rows) {
    for (const auto& [name, scores] : row.datasets) names.insert(name);
    std::erase_if(row.datasets, [&](const auto& named) { return named.first != dataset; });
    for (std::vector<Result>& seed : row.seeds) {
      std::erase_if(seed, [&](const Result& result) { return result.data->dataset != dataset; });
    }
  }
  std::erase_if(rows, [](const ModelScores& row) { return row.datasets.empty(); });
  if (!rows.empty()) return;
  throw InputError(strf("No result is on '{}'; {}", dataset, suggest(dataset, {names.begin(), names.end()})));
}

// A row is only set against one with its own decoder, so that no method is credited with a decoder's gain.
void add_differences(std::vector<ScoreLine>& lines, const std::string& name, const Workspace& workspace) {
  std::set<std::string> names;
  for (const ScoreLine& reference : lines) {
    const ModelScores& base = *reference.scores;
    names.insert(base.model);
    if (base.model != name) continue;
    for (ScoreLine& line : lines) {
      const ModelScores& row = *line.scores;
      if (row.model == name || row.split != base.split || row.decoder != base.decoder) continue;
      if (line.difference && row.run != base.run) continue;  // of several with that name, its own run's counts
      line.difference = difference_from(workspace, base, row);
      line.reference = name;
    }
  }
  if (names.contains(name)) return;
  throw InputError(strf("No result is of a model '{}'; {}", name, suggest(name, {names.begin(), names.end()})));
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
  if (!options.json) {
    std::vector<ModelScores> rows = model_scores(*snapshot, wanted);
    if (!options.dataset.empty()) keep_dataset(rows, options.dataset);
    std::vector<ScoreLine> lines = lines_of(rows);
    for (const std::string& name : options.against) add_differences(lines, name, workspace);
    return print_results(lines);
  }
  Json list = Json::array();
  for (const Result& result : snapshot->results) {
    const Run& run = *snapshot->find(result.run);
    if (wanted(run) && result.score.em && result.score.f1) list.push_back(result_json(result, run));
  }
  print_json(list);
}

void add_results_command(CLI::App& program) {
  const auto options = std::make_shared<ResultsOptions>();
  CLI::App& command = *program.add_subcommand("results", "Print the scores of a workspace's models");
  command.add_option("--workspace", options->workspace, "The workspace's folder")->type_name("DIR")->required();
  command.add_option("--run", options->run, "Only the run of this number");
  command.add_flag("--archived", options->archived, "Archived runs too");
  CLI::Option* const json =
      command.add_flag("--json", options->json, "A list with one entry for each model, seed and dataset");
  command
      .add_option("--against", options->against,
                  "Add differences from this model, with intervals; one for each decoder")
      ->type_name("MODEL")
      ->default_str("")
      ->excludes(json);
  command.add_option("--dataset", options->dataset, "Only this dataset's questions")->type_name("NAME")->excludes(json);
  command.callback([options] { show_results(*options); });
}

const bool added = register_command(11, add_results_command);

}  // namespace
}  // namespace outspan
