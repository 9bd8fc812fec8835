#include "app/abstention.h"
#include "app/data_input.h"
#include "app/options.h"
#include "app/outputs.h"
#include "app/rows_file.h"
#include "app/terminal.h"
#include "core/analysis/io/answer_file.h"
#include "core/analysis/io/prediction_file.h"
#include "core/engine/torch_engine.h"
#include "core/experiment/answering.h"

namespace outspan {
namespace {

struct Options {
  std::string model;
  std::vector<Path> data;
  Path output;
  Path candidates_file;
  Path rows_file;
  PredictSettings settings;
  Abstention abstention;
  std::string device = "auto";
};

// Finds what would stop the answers from being saved, before the long work.
void check_outputs(const Options& options, const std::vector<Dataset>& datasets) {
  if (!options.candidates_file.empty() && datasets.size() > 1) {
    throw InputError("--candidates-file holds one dataset; name one data file.");
  }
  check_output_files(
      options.data,
      {{"-o", options.output}, {"--candidates-file", options.candidates_file}, {"--rows-file", options.rows_file}});
  if (options.output.empty()) return;
  check_answer_file_name(options.output);
  AnswerSet ids;
  for (const Dataset& dataset : datasets)
    add_answers(ids, dataset, Predictions(dataset.questions.size(), {{Candidate{}}}));
}

// The candidates file keeps what the model said; the answers and the rows get this.
Predictions as_given(Predictions predictions, const Abstention& abstention, const std::string& dataset) {
  std::size_t held_back = 0;
  for (Prediction& prediction : predictions) {
    const bool abstains = abstention.abstains(prediction);
    Candidate& best = prediction.candidates.front();
    if (abstention.calibrated()) best.probability = abstention.confidence(decimal_of(best.probability.value_or(0)));
    if (abstains) best = {.probability = best.probability};
    held_back += abstains;
  }
  if (held_back > 0)
    terminal().note(
        strf("{}: {} of {} answers are left empty for too little confidence.", dataset, held_back, predictions.size()));
  return predictions;
}

void predict(const Options& options) {
  if (options.output.empty() && options.candidates_file.empty() && options.rows_file.empty()) {
    throw InputError("There is nowhere to put the answers; add -o FILE.json or -o FILE.csv.");
  }
  const auto engine = make_engine(options.device, Untrained::refuse);
  const std::vector<Dataset> datasets = read_data(options.data);
  check_outputs(options, datasets);
  std::optional<RowsFile> rows;
  if (!options.rows_file.empty()) rows.emplace(options.data, options.rows_file);
  AnswerSet answers;
  for (const Dataset& dataset : datasets) {
    const Predictions predictions = engine->predict(options.model, dataset, options.settings, terminal());
    if (const std::string note = no_answer_note(options.settings, dataset); !note.empty()) terminal().note(note);
    if (!options.candidates_file.empty()) {
      save_predictions(options.candidates_file, dataset, predictions, answer_rules(options.settings, dataset));
    }
    const Predictions given = as_given(predictions, options.abstention, dataset.name);
    if (rows) rows->write(given);
    add_answers(answers, dataset, given);
  }
  if (!options.output.empty()) write_answer_set(options.output, answers);
  terminal().note(strf("Questions answered: {} ({}).", answers.by_id.size(), engine->device_for(options.settings)));
}

void add_predict(CLI::App& program) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *program.add_subcommand("predict", "Answer questions with a model");
  command.add_option("DATA", options->data, "Files, or folders of files")->default_str("")->required();
  command.add_option("--model", options->model, "Hub name or folder")->type_name("MODEL")->required();
  command.add_option("-o,--output", options->output, "FILE.json for id → answer, FILE.csv for the course's submission")
      ->type_name("FILE")
      ->default_str("");
  command
      .add_option("--candidates-file", options->candidates_file,
                  "Also write each question's best answers, with spans and probabilities")
      ->type_name("FILE")
      ->default_str("");
  command
      .add_option("--rows-file", options->rows_file,
                  "Also write the input table's rows, with the columns predicted and confidence")
      ->type_name("FILE.csv")
      ->default_str("");
  add_fields(command, options->settings);
  options->abstention.add_options(command);
  command.add_option("--device", options->device, "auto, cpu, cuda or cuda:N");
  command.footer("Example: outspan predict --model models/first datasets/oodomain_test -o submission.csv");
  add_data_options(command);
  command.callback([options] { predict(*options); });
}

const bool predict_added = register_command(21, add_predict);

}  // namespace
}  // namespace outspan
