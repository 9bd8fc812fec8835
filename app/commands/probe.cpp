#include <iostream>

#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/options.h"
#include "app/outputs.h"
#include "app/tables.h"
#include "app/terminal.h"
#include "core/base/interrupt.h"
#include "core/base/scratch.h"
#include "core/data/probe/probes.h"
#include "core/data/read.h"
#include "core/data/write.h"
#include "core/engine/torch_engine.h"
#include "core/experiment/plan/planner.h"
#include "core/report/probe_results.h"
#include "core/store/runs/queue.h"
#include "core/store/runs/worker.h"

namespace outspan {
namespace {

struct ProbeOptions {
  std::string model;
  std::vector<Path> data;
  std::uint64_t seed = Probe().seed;
  std::optional<std::int64_t> questions;
  Names tests;
  std::vector<std::pair<std::string, std::string>> rules;
  Rewritten rules_in = Rewritten::both;
  bool regex = false;
  PredictSettings settings;
  Path output;
  Path table;
  std::string workspace;
  Placement placement;
  bool json = false;
};

ExperimentFile experiment_for(const ProbeOptions& options) {
  Json probes{{"seed", options.seed}};
  if (options.questions) probes["questions"] = *options.questions;
  if (!options.tests.empty() || !options.rules.empty()) probes["tests"] = options.tests;
  for (const auto& [find, replace] : options.rules) {
    Json& rules = probes["rules"];
    rules.push_back({{"name", strf("rule-{}", rules.size() + 1)},
                     {"find", find},
                     {"replace", replace},
                     {"in", name_of(options.rules_in)},
                     {"regex", options.regex}});
  }
  const std::string name = (Path(options.model) / "").parent_path().filename();
  Json document{
      {"version", 1},
      {"name", "behavioural tests"},
      {"data", {{"probed", options.data}}},
      {"evaluate", Names{"probed"}},
      {"models", Json::array({{{"name", name.empty() || name == "." ? "model" : name}, {"from", options.model}}})},
      {"probes", probes}};
  document.update(settings_to_json(options.settings));
  if (const Json given = data_options(); given.is_object()) document.update(given);
  return {document, fs::current_path()};
}

Json tests_json(const std::vector<ProbeLine>& lines) {
  Json tests = Json::object();
  for (const ProbeLine& line : lines) {
    const ProbeSummary& it = line.summary;
    const bool scored = it.before.questions > 0;
    tests[line.test] = {
        {"questions", it.questions},
        {"changed", it.changed.difference},
        {"f1_before", scored ? Json(it.before.f1()) : Json()},
        {"f1_after", scored ? Json(it.after.f1()) : Json()},
        {"intervals",
         {{"changed", interval_json(it.changed)}, {"f1_change", scored ? interval_json(it.difference.f1) : Json()}}}};
  }
  return {{"tests", tests}};
}

void probe(const ProbeOptions& options) {
  const ExperimentFile experiment = experiment_for(options);
  const Experiment parsed = parse_experiment(experiment.document, experiment.folder);
  const Plan plan = plan_experiment(parsed);
  const auto file_of = [&](const std::string& test) { return options.output / (test + ".json"); };
  check_output_files(options.data, {{"--table", options.table}});
  for (const Probe& test : parsed.probing.probes) {
    if (!options.output.empty()) refuse_to_replace(options.data, file_of(test.name));
  }
  const ScratchFolder scratch;
  const Workspace workspace = Workspace::create(options.workspace.empty() ? scratch.path() : Path(options.workspace));
  const RunId run = add_run(workspace, experiment, plan, options.placement, terminal());
  catch_interrupts();
  const Engines engines{device_names, [](const std::string& device) { return make_engine(device, Untrained::refuse); }};
  carry_out(workspace, run, options.placement, engines, terminal());
  clear_progress();

  const std::vector<ProbeLine> lines = probe_lines(workspace.steps(), plan);
  for (const ProbeLine& line : lines) {
    if (line.edited.empty()) terminal().note(strf("{} applies to none of the questions.", line.test));
    if (!line.edited.empty() && !options.output.empty())
      write_squad(file_of(line.test), merge_datasets(line.edited, terminal()));
  }
  if (!options.table.empty()) write_table(options.table, probe_table(lines));
  options.json ? print_json(tests_json(lines)) : print_aligned(probe_table(lines));
}

void add_probe(CLI::App& program) {
  const auto options = std::make_shared<ProbeOptions>();
  CLI::App& command = *program.add_subcommand("probe", "Edit questions and passages, and see which answers survive");
  command.add_option("DATA", options->data, "Files, or folders of files")->default_str("")->required();
  command.add_option("--model", options->model, "Hub name or folder")->type_name("MODEL")->required();
  command.add_option("--seed", options->seed, "Decides every edit");
  command.add_option("--questions", options->questions,
                     "Edit at most this many of each dataset for a test (default: all)");
  command.add_option("--test", options->tests, "Only this test; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->default_str("");
  command.add_option("--rule", options->rules, "A test of your own, which replaces these words; may be repeated")
      ->type_name("FIND REPLACE")
      ->allow_extra_args(false)
      ->default_str("");
  add_choice(command, "--rule-in", options->rules_in, "Where rules apply");
  command.add_flag("--regex", options->regex, "A rule's FIND is a regular expression");
  command.add_option("-o,--output", options->output, "Folder for each test's examples, as SQuAD JSON")
      ->type_name("DIR")
      ->default_str("");
  add_table_option(command, options->table);
  command
      .add_option("--workspace", options->workspace,
                  "Keep the steps here, to resume them and to see them in the window")
      ->type_name("DIR");
  add_fields(command, options->settings);
  command.add_option("--device", options->placement.device, "auto, cpu, cuda or cuda:N");
  command.add_flag("--json", options->json, "Print JSON instead of a table");
  add_data_options(command);
  std::string footer = "Tests:";
  for (const ProbeFacts& test : built_in_probes()) footer += strf("\n  {}: {}.", test.name, test.does);
  command.footer(footer);
  command.callback([options] {
    try {
      probe(*options);
    } catch (const ExperimentError& error) {
      throw InputError(error.problem);
    }
  });
}

const bool probe_added = register_command(35, add_probe);

}  // namespace

}  // namespace outspan
