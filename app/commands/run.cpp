#include <set>

#include <iostream>
#include "app/command.h"
#include "app/data_input.h"
#include "app/tables.h"
#include "app/terminal.h"
#include "app/workspace_commands.h"
#include "core/base/interrupt.h"
#include "core/data/read.h"
#include "core/experiment/file/node.h"
#include "core/experiment/plan/planner.h"
#include "core/report/estimate.h"
#include "core/report/probe_results.h"
#include "core/store/runs/monitor.h"
#include "core/store/runs/queue.h"

namespace outspan {
namespace {

struct RunOptions {
  std::string experiment;
  std::string workspace;
  Placement placement;
  std::optional<double> scale;
  Names data;
  std::vector<std::uint64_t> seeds;
};

// The member that the parser would take for `key`, whatever its spelling in the file.
Json& member(Json& document, const std::string& key) {
  for (const auto& [spelt, value] : document.items()) {
    if (plain_key(spelt) == key) return value;
  }
  return document[key];
}

void replace_data(Json& groups, const Names& assignments) {
  Names known;
  for (const auto& [group, paths] : groups.items()) known.push_back(group);
  std::map<std::string, Names> given;
  for (const std::string& assignment : assignments) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string::npos || sign + 1 == assignment.size()) {
      throw InputError(strf("--data {} names no path; write GROUP=PATH.", assignment));
    }
    const std::string group = assignment.substr(0, sign);
    if (!groups.contains(group)) {
      throw InputError(strf("--data: the experiment has no group '{}'; {}", group, suggest(group, known)));
    }
    given[group].push_back(assignment.substr(sign + 1));
  }
  const Json absolute = with_absolute_paths({{"data", given}}, fs::current_path());
  groups.update(absolute.at("data"));
}

void replace_seeds(Json& models, const std::vector<std::uint64_t>& seeds) {
  const auto replace_in = [&](Json& model) {
    if (!Node(model, "").find("stages")) return;
    Json& stages = member(model, "stages");
    if (stages.is_object()) stages = Json::array({stages});
    for (Json& stage : stages) member(stage, "seed") = seeds;
  };
  if (models.is_object()) return replace_in(models);
  std::ranges::for_each(models, replace_in);
}

ExperimentFile open_with_options(const RunOptions& options) {
  ExperimentFile experiment = open_experiment(options.experiment);
  // The options can be applied only to a sound file.
  parse_experiment(experiment.document, experiment.folder);
  if (options.scale) member(experiment.document, "scale") = *options.scale;
  if (!options.data.empty()) replace_data(member(experiment.document, "data"), options.data);
  if (!options.seeds.empty()) replace_seeds(member(experiment.document, "models"), options.seeds);
  const Json given = data_options();
  for (const auto& [key, value] : given.items()) member(experiment.document, key).merge_patch(value);
  return experiment;
}

// The planner lists folders in silence, since Launch calls it at every edit.
void report_files_passed_over(const Experiment& experiment) {
  std::set<Path> folders;
  for (const auto& [group, paths] : experiment.data) folders.insert(paths.begin(), paths.end());
  for (const Path& folder : folders) {
    try {
      list_data_files(folder, terminal());
    } catch (const InputError&) {
      continue;  // the plan is sound, so no stage uses this group
    }
  }
}

void announce(const Plan& plan, const Workspace& workspace, const Placement& placement) {
  const Preview preview = preview_plan(plan, workspace, *Monitor(workspace).refresh());
  terminal().note(preview.estimate(placement.executor == Executor::slurm));
  for (const std::string& warning : preview.warnings) terminal().warn(warning);
}

void run_experiment(const RunOptions& options) {
  const ExperimentFile experiment = open_with_options(options);
  // Bad input is refused before a workspace is made for it.
  const Experiment parsed = parse_experiment(experiment.document, experiment.folder);
  const Plan plan = plan_experiment(parsed);
  report_files_passed_over(parsed);
  const Engines engines = torch_engines();
  // Several cards are each tried in a process of their own, which a context here would lock out in exclusive mode.
  const std::string& device = options.placement.device;
  if (options.placement.executor == Executor::local && engines.devices(device).size() == 1)
    engines.make(device)->device();
  const Workspace workspace = Workspace::create(options.workspace);
  const RunId run = add_run(workspace, experiment, plan, options.placement, terminal());
  announce(plan, workspace, options.placement);
  catch_interrupts();
  carry_out(workspace, run, options.placement, engines, terminal());
  clear_progress();
  const auto snapshot = Monitor(workspace).refresh();
  if (!snapshot->problem.empty()) throw Error(snapshot->problem);
  std::vector<ModelScores> rows = ReportWriter(workspace).write(*snapshot).rows;
  std::erase_if(rows, [run](const ModelScores& row) { return row.run != run; });
  if (!parsed.probing.only) print_results(workspace, rows);
  if (!plan.probes) return;
  std::cout << '\n';
  print_aligned(probe_table(probe_lines(workspace.steps(), plan)));
}

void add_run_command(CLI::App& program) {
  const auto options = std::make_shared<RunOptions>();
  Placement& placement = options->placement;
  CLI::App& command = *program.add_subcommand("run", "Run an experiment and print its results; run again, it resumes");
  command.add_option("EXPERIMENT", options->experiment, "An experiment file, or a recipe's name")->required();
  command.add_option("--workspace", options->workspace, "The folder that keeps runs; it is made if need be")
      ->type_name("DIR")
      ->required();
  command.add_option("--data", options->data, "Take a group's data from here instead; may be repeated")
      ->type_name("GROUP=PATH")
      ->allow_extra_args(false)
      ->default_str("");
  command
      .add_option("--scale", options->scale,
                  "Share of the steps, and of each large dataset, trained on or evaluated, to use")
      ->check(CLI::Range(1e-6, 1.0));
  command.add_option("--seeds", options->seeds, "Train every stage with each of these seeds instead")
      ->type_name("N,N")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
  command.add_option("--device", placement.device, "auto, cpu, cuda or cuda:N; auto and cuda use every GPU");
  add_choice(command, "--executor", placement.executor, "Run the steps here, or as Slurm jobs");
  command.add_option("--partition", placement.slurm.partition, "Slurm: the partition (default: the cluster's)");
  command.add_option("--gpus", placement.slurm.gpus, "Slurm: GPUs for a job")->check(CLI::Range(0, 64));
  command.add_option("--time-limit", placement.slurm.time_limit, "Slurm: a job's limit, after which it is requeued");
  add_data_options(command);
  command.footer([] { return "Recipes: " + join(recipe_names(), "and"); });
  command.callback([options] {
    try {
      run_experiment(*options);
    } catch (const ExperimentError& error) {
      throw InputError(strf("{}: {}", options->experiment, error.what()));
    }
  });
}

const bool run_command_added = register_command(10, add_run_command);

}  // namespace
}  // namespace outspan
