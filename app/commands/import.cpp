#include <iostream>

#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/terminal.h"
#include "core/store/answers/imports.h"

namespace outspan {
namespace {

struct ImportOptions {
  Names files;
  std::vector<Path> data;
  Path workspace;
  Names names;
  std::string split;
  std::string language;
  bool json = false;
};

void run_import(const ImportOptions& options) {
  PendingImport import = prepare_import(options.files, options.data, data_options());
  if (!options.names.empty() && options.names.size() != import.models.size()) {
    throw InputError(strf("The files hold {} model(s) and --name gives {}; give one name for each.",
                          import.models.size(), options.names.size()));
  }
  for (std::size_t i = 0; i < options.names.size(); ++i) import.models[i].name = options.names[i];
  if (!options.split.empty()) import.split = options.split;
  for (const std::string& warning : import.warnings) terminal().warn(warning);
  set_language(import.datasets, options.language);
  store_import(Workspace::create(options.workspace), import);

  Json list = Json::array();
  for (const auto& [name, answers, warnings] : import.models) {
    const ImportReport& report = answers.report;
    for (const std::string& warning : report.warnings()) terminal().warn(strf("{}: {}", name, warning));
    Scores scores;
    for (std::size_t i = 0; i < import.datasets.size(); ++i)
      scores += score(import.datasets[i], answers.predictions[i]);
    Json& entry = list.emplace_back(Json{{"model", name}});
    entry.update(scores_json(scores));
    entry.update({{"language", language_json(import.datasets)},
                  {"missing", report.missing},
                  {"unknown", report.unknown},
                  {"not_in_passage", report.not_in_passage},
                  {"ambiguous", report.ambiguous}});
    if (options.json) continue;
    std::cout << strf("Imported {}: {} answered{}\n", printable(name), report.matched,
                      scores.questions > 0 ? strf(", EM {:.2f}, F1 {:.2f}", scores.em(), scores.f1()) : ", no labels");
  }
  if (options.json) print_json(list);
}

void add_import_command(CLI::App& program) {
  const auto options = std::make_shared<ImportOptions>();
  CLI::App& command = *program.add_subcommand("import", "Add predictions made elsewhere to a workspace");
  command.add_option("FILE", options->files, strf("{}; a whole wide table gives all its models", predictions_help))
      ->required()
      ->default_str("");
  command
      .add_option("--data", options->data, "The questions answered (default: those in the first file, a wide table)")
      ->type_name("DATA")
      ->default_str("");
  command.add_option("--workspace", options->workspace, "Made if it does not exist")->required()->type_name("DIR");
  command.add_option("--name", options->names, "A name for each model (default: its file's or column's)")
      ->default_str("");
  command.add_option("--split", options->split, "A name for the data (default: its folder's or file's)");
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print each model's scores and doubtful ids as JSON");
  command.footer("The questions are copied in too. The models then appear in the window's Compare and Analyse.");
  add_data_options(command);
  command.callback([options] { run_import(*options); });
}

const bool import_command_added = register_command(33, add_import_command);

}  // namespace
}  // namespace outspan
