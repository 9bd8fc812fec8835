#include "core/analysis/trust/suspects.h"
#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/outputs.h"
#include "app/tables.h"
#include "app/terminal.h"
#include "core/analysis/io/export.h"

namespace outspan {
namespace {

struct SuspectsOptions {
  std::vector<Path> data;
  Names predictions;
  double confidence = usual_suspect_confidence;
  Path table;
  std::string language;
  bool json = false;
};

void list_suspects(const SuspectsOptions& options) {
  std::vector<Path> inputs = options.data;
  inputs.insert(inputs.end(), options.predictions.begin(), options.predictions.end());
  check_output_files(inputs, {{"--table", options.table}});
  const Comparison comparison = read_comparison(options.data, options.predictions, options.language);
  const Suspects found = find_suspects(comparison, comparison.all_models(), comparison.all_rows(), options.confidence);
  TextTable table{{{"Id"}, {"Votes", true}, {"Confidence", true}, {"Gold answer"}, {"Their answer"}, {"Question"}}};
  table.caption = "Questions on which the models agree against the gold answer";
  table.notes = {
      strf("{} of {} questions, or {} percent.", found.listed.size(), found.questions, interval_text(found.share))};
  Json listed = Json::array();
  for (const Suspect& suspect : found.listed) {
    const Question& question = comparison.question(suspect.row);
    const std::string answer(comparison.answer(suspect.model, suspect.row));
    table.rows.push_back({question.id, strf("{} of {}", suspect.votes, comparison.model_count()),
                          suspect.confidence ? strf("{:.2f}", *suspect.confidence) : "", gold_text(question), answer,
                          question.text});
    listed.push_back({{"id", question.id},
                      {"dataset", comparison.dataset(suspect.row).name},
                      {"question", question.text},
                      {"gold", gold_text(question)},
                      {"answer", answer},
                      {"votes", suspect.votes},
                      {"confidence", suspect.confidence ? Json(*suspect.confidence) : Json()},
                      {"overlaps", suspect.overlaps}});
  }
  if (!options.table.empty()) write_table(options.table, table);
  if (!options.json) return print_aligned(table);
  print_json({{"suspects", listed},
              {"questions", found.questions},
              {"models", comparison.model_count()},
              {"share", interval_json(found.share)}});
}

void add_suspects(CLI::App& program) {
  const auto options = std::make_shared<SuspectsOptions>();
  CLI::App& command = *program.add_subcommand("suspects", "List gold answers that confident models agree against");
  command.add_option("DATA", options->data, "Files or folders of labelled questions")->required()->default_str("");
  command.add_option("--predictions", options->predictions, predictions_help)
      ->required()
      ->type_name("FILE")
      ->default_str("");
  command.add_option("--min-confidence", options->confidence, "The least mean probability of the agreeing models")
      ->check(CLI::Range(0.0, 1.0));
  add_table_option(command, options->table);
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print JSON");
  add_data_options(command);
  command.callback([options] { list_suspects(*options); });
}

const bool suspects_added = register_command(37, add_suspects);

}  // namespace

}  // namespace outspan
