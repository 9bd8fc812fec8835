#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/outputs.h"
#include "app/tables.h"
#include "app/terminal.h"
#include "core/analysis/filter/weak_slices.h"
#include "core/analysis/filter/wording.h"

namespace outspan {
namespace {

struct SlicesOptions {
  std::vector<Path> data;
  Names predictions;
  std::vector<Path> training;
  bool by_em = false;
  Path table;
  std::string language;
  bool json = false;
};

void find_slices(const SlicesOptions& options) {
  std::vector<Path> inputs = options.data;
  inputs.insert(inputs.end(), options.predictions.begin(), options.predictions.end());
  check_output_files(inputs, {{"--table", options.table}});
  const Comparison comparison = read_comparison(options.data, options.predictions, options.language);
  const auto training = [&] { return options.training.empty() ? std::vector<Dataset>() : read_data(options.training); };
  const SliceFinder finder(comparison, {.wordings = std::make_shared<Wordings>(comparison, training)},
                           comparison.all_rows());
  std::vector<SliceTarget> targets;
  for (const std::size_t model : comparison.all_models()) targets.push_back({model, std::nullopt, !options.by_em});
  for (std::size_t model = 1; model < comparison.model_count(); ++model) targets.push_back({model, 0, !options.by_em});

  TextTable table{{{"Score"},
                   {"Slice"},
                   {"Questions", true},
                   {"Tested on", true},
                   {"Inside", true},
                   {"Outside", true},
                   {"Gap", true}}};
  table.caption =
      strf("Slices whose {} differs from the rest's; brackets hold 95% intervals", options.by_em ? "EM" : "F1");
  Json json{{"slices", Json::array()}, {"unconfirmed", Json::array()}};
  for (const SliceTarget& target : targets) {
    const std::string& name = comparison.model(target.model).name;
    const std::string less = target.less ? comparison.model(*target.less).name : "";
    for (const WeakSlice& slice : finder.find(target)) {
      json[slice.confirmed ? "slices" : "unconfirmed"].push_back({{"model", name},
                                                                  {"less", target.less ? Json(less) : Json()},
                                                                  {"filter", slice.filter},
                                                                  {"questions", slice.questions},
                                                                  {"tested", slice.tested.size()},
                                                                  {"inside", slice.inside},
                                                                  {"outside", slice.outside},
                                                                  {"gap", interval_json(slice.gap)}});
      if (!slice.confirmed) continue;
      table.rows.push_back({target.less ? strf("{} less {}", name, less) : name, slice.filter,
                            std::to_string(slice.questions), std::to_string(slice.tested.size()),
                            strf("{:.1f}", slice.inside), strf("{:.1f}", slice.outside), interval_text(slice.gap)});
    }
  }
  table.notes = {strf(
      "Each was found on half of the passages, and its scores are from the other half. {} more did not hold up there.",
      json["unconfirmed"].size())};
  if (!options.table.empty()) write_table(options.table, table);
  options.json ? print_json(json) : print_aligned(table);
}

void add_slices(CLI::App& program) {
  const auto options = std::make_shared<SlicesOptions>();
  CLI::App& command =
      *program.add_subcommand("slices", "Find the kinds of question on which a model is weak, or models differ");
  command.add_option("DATA", options->data, "Files or folders of labelled questions")->required()->default_str("");
  command
      .add_option("--predictions", options->predictions,
                  "One file or more; each later model is also set against the first")
      ->required()
      ->type_name("FILE")
      ->default_str("");
  command.add_option("--train", options->training, "The training data, which the term unseen needs")
      ->type_name("DATA")
      ->default_str("");
  command.add_flag("--em", options->by_em, "Search by EM, not F1");
  add_table_option(command, options->table);
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print JSON");
  add_data_options(command);
  command.callback([options] { find_slices(*options); });
}

const bool slices_added = register_command(36, add_slices);

}  // namespace

}  // namespace outspan
