#include <iostream>

#include "app/command.h"
#include "app/data_input.h"
#include "app/outputs.h"
#include "app/terminal.h"
#include "core/data/read.h"
#include "core/data/split.h"
#include "core/data/write.h"

namespace outspan {
namespace {

struct DataOptions {
  std::vector<Path> data;
  Path output;
  bool json = false;
  bool all = false;
};

struct SplitOptions {
  std::vector<Path> outputs;
  double share = 0.25;
  std::uint64_t seed = 0;
  std::string unit = name_of(SplitUnit::automatic);
};

Json counts_json(const DataCounts& counts) {
  return {{"questions", counts.questions},   {"passages", counts.passages}, {"unanswerable", counts.unanswerable},
          {"unlabelled", counts.unlabelled}, {"repaired", counts.repaired}, {"unplaced", counts.unplaced}};
}

Json file_json(const Path& file, const CheckedDataset& checked) {
  Json entry = {{"file", file.string()}, {"dataset", checked.dataset.name}, {"format", checked.report.format}};
  entry.update(counts_json(checked.report.counts));
  entry["layout"] = checked.report.layout.empty() ? Json() : Json(checked.report.layout);
  entry["columns"] = Json(DatasetOptions{checked.report.columns}).value("columns", Json::object());
  entry["warnings"] = checked.report.warnings;
  Json& problems = entry["problems"] = Json::array();
  for (const Problem& problem : checked.report.problems) {
    const RecordPlace place = checked.report.places[problem.question];
    problems.push_back({{"kind", name_of(problem.kind)},
                        {"id", checked.dataset.questions[problem.question].id},
                        {place.is_line ? "line" : "row", place.number},
                        {"message", problem.message}});
  }
  return entry;
}

void print_counts(const DataCounts& counts, std::string_view name) {
  std::cout << strf("{:>9} {:>9} {:>12} {:>10} {:>9} {:>9}  {}\n", counts.questions, counts.passages,
                    counts.unanswerable, counts.unlabelled, counts.repaired, counts.unplaced, name);
}

void warn_of_problems(const Path& file, const DataReport& report, bool all) {
  const auto warn = [&](const std::string& text) { terminal().warn(strf("{}: {}", file.string(), text)); };
  if (all) {
    std::ranges::for_each(report.warnings, warn);
    for (const Problem& problem : report.problems) warn(problem.message);
  } else {
    for (const std::string& sentence : summarize_problems(report)) warn(sentence);
  }
}

void check(const DataOptions& options) {
  DataCounts total;
  Json files = Json::array();
  std::vector<std::pair<DataCounts, std::string>> lines;
  std::vector<Path> paths;
  for (const Path& path : options.data) std::ranges::copy(list_data_files(path, terminal()), std::back_inserter(paths));
  const std::vector<DatasetOptions> each = options_for(paths, data_options());
  std::string mappings;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const CheckedDataset checked = check_dataset(paths[i], each[i]);
    const DataReport& report = checked.report;
    warn_of_problems(paths[i], report, options.all);
    total += report.counts;
    if (options.json) files.push_back(file_json(paths[i], checked));
    lines.emplace_back(report.counts, strf("{} ({})", paths[i].string(), report.format));
    mappings += strf("{}{}: {}\n", paths[i].string(), report.layout.empty() ? "" : strf(" ({})", report.layout),
                     describe(report.columns));
  }
  if (options.json) {
    Json result = counts_json(total);
    result["files"] = std::move(files);
    return print_json(result);
  }
  std::cout << "questions  passages unanswerable unlabelled  repaired  unplaced\n";
  for (const auto& [counts, name] : lines) print_counts(counts, name);
  if (lines.size() > 1) print_counts(total, "in all");
  std::cout << "\nColumns used\n" << mappings;
}

void convert(const DataOptions& options) {
  check_squad_name(options.output);
  // One file may be repaired in place.
  if (options.data != std::vector{options.output}) refuse_to_replace(options.data, options.output);
  const Dataset dataset = merge_datasets(read_data(options.data), terminal());
  write_squad(options.output, dataset);
  terminal().note(strf("Wrote {} questions to {}.", dataset.questions.size(), options.output.string()));
}

void split(const std::vector<Path>& data, const SplitOptions& options) {
  const auto unit = named<SplitUnit>(options.unit);
  const Path& first = options.outputs.at(0);
  const Path& second = options.outputs.at(1);
  std::ranges::for_each(options.outputs, check_squad_name);
  check_output_files(data, {{"The first output", first}, {"the second", second}});
  const Dataset dataset = merge_datasets(read_data(data), terminal());
  const DataSplit made = split_dataset(dataset, options.share, options.seed, unit);
  const auto& [kept, held_out] = made.parts;
  write_squad(first, kept);
  write_squad(second, held_out);
  terminal().note(strf("Split by {}: wrote {} questions to {}, and {} to {}.", name_of(made.unit),
                       kept.questions.size(), first.string(), held_out.questions.size(), second.string()));
  const auto titled = [](const Passage& passage) { return !passage.title.empty(); };
  if (unit == SplitUnit::automatic && made.unit == SplitUnit::passage &&
      std::ranges::any_of(dataset.passages, titled)) {
    terminal().warn("Whole documents do not come near that share, so a document may have passages in both files.");
  }
  const auto labelled = std::ranges::count_if(held_out.questions, &Question::labelled);
  if (const Resolution told = resolution_of(labelled); labelled > 0 && told.too_few) terminal().warn(told.sentence);
}

void add_data(CLI::App& program) {
  const auto options = std::make_shared<DataOptions>();
  CLI::App* data = program.add_subcommand("data", "Check datasets, convert them to SQuAD JSON, or split them");
  data->require_subcommand(1);
  const auto add = [&](const std::string& name, const std::string& help) {
    CLI::App* command = data->add_subcommand(name, help);
    command->add_option("DATA", options->data, "Files or folders: JSON, CSV, TSV, Parquet, Arrow or Excel")
        ->required()
        ->default_str("");
    add_data_options(*command);
    return command;
  };

  CLI::App* checker = add("check", "Count questions and passages, and the answers that were repaired or unplaced");
  checker->add_flag("--json", options->json, "Print JSON, with every problem in each file");
  checker->add_flag("--all", options->all, "Warn of every problem, not only the first of each kind");
  checker->callback([options] { check(*options); });

  CLI::App* converter = add("convert", "Write one SQuAD JSON file with repaired offsets");
  converter->add_option("-o,--output", options->output, "The file to write")->required();
  converter->callback([options] { convert(*options); });

  const auto parts = std::make_shared<SplitOptions>();
  CLI::App* splitter = add("split", "Write two SQuAD JSON files with no passage in common");
  splitter->add_option("-o,--output", parts->outputs, "The file to train on, and the one to hold out")
      ->expected(2)
      ->allow_extra_args(false)
      ->required()
      ->default_str("");
  splitter->add_option("--share", parts->share, "Of the questions, for the second file");
  splitter->add_option("--seed", parts->seed, "Another seed gives another split");
  splitter->add_option("--by", parts->unit, "What to keep whole: auto, document or passage")->type_name("UNIT");
  splitter->callback([options, parts] { split(options->data, *parts); });
}

const bool data_added = register_command(40, add_data);

}  // namespace
}  // namespace outspan
