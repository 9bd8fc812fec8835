#include "app/command.h"
#include "app/terminal.h"
#include "app/workspace_commands.h"
#include "core/store/monitor.h"

namespace outspan {
namespace {

struct ResultsOptions {
  std::string workspace;
  std::optional<RunId> run;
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

void show_results(const ResultsOptions& options) {
  const auto snapshot = Monitor(Workspace::open(options.workspace)).refresh();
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
  if (!options.json) return print_results(*snapshot, wanted);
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
  command.add_flag("--json", options->json, "A list with one entry for each model, seed and dataset");
  command.callback([options] { show_results(*options); });
}

const bool added = register_command(11, add_results_command);

}  // namespace
}  // namespace outspan
