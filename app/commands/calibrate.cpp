#include <iostream>

#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/outputs.h"
#include "app/tables.h"
#include "app/terminal.h"
#include "core/analysis/trust/reliability.h"

namespace outspan {
namespace {

struct CalibrateOptions {
  std::vector<Path> data;
  Names predictions;
  std::vector<Path> fit_data;
  Names fit_predictions;
  double accuracy = 80;
  Path output;
  Path table;
  std::string language;
  bool json = false;
};

// One model on some questions, under what was fitted.
struct Calibrated {
  std::size_t questions;
  Reliability raw;
  Reliability scaled;
  Coverage coverage;
  std::vector<RiskPoint> risks;
};

ConfidentAnswers answers_of(const Comparison& comparison, std::size_t model) {
  ConfidentAnswers answers = confident_answers(comparison, model, comparison.all_rows());
  if (!answers.empty()) return answers;
  throw InputError(strf("{} has no probabilities; use an n-best file, such as predict --candidates-file writes.",
                        comparison.model(model).name));
}

Json calibrated_json(const Calibrated& it) {
  Json json{{"ece", it.raw.ece.difference},
            {"coverage", it.coverage.share.difference},
            {"threshold", it.coverage.threshold ? Json(*it.coverage.threshold) : Json()},
            {"accuracy", it.coverage.answered > 0 ? Json(it.coverage.accuracy.difference) : Json()},
            {"questions", it.questions},
            {"em", it.raw.accuracy.difference},
            {"confidence", it.raw.confidence},
            {"calibrated_ece", it.scaled.ece.difference},
            {"intervals",
             {{"ece", interval_json(it.raw.ece)},
              {"coverage", interval_json(it.coverage.share)},
              {"accuracy", interval_json(it.coverage.accuracy)},
              {"calibrated_ece", interval_json(it.scaled.ece)}}}};
  for (const ConfidenceBin& bin : it.raw.bins) {
    json["bins"].push_back(
        {{"questions", bin.rows.size()}, {"confidence", bin.confidence}, {"accuracy", interval_json(bin.accuracy)}});
  }
  for (const RiskPoint& point : it.risks) {
    json["risks"].push_back({{"coverage", point.coverage},
                             {"questions", point.answered},
                             {"risk", interval_json(point.risk)},
                             {"threshold", point.threshold}});
  }
  return json;
}

// Adds the model's lines to the table.
Json report_model(const Comparison& comparison, std::size_t model, const ConfidentAnswers& fitted, double accuracy,
                  TextTable& table) {
  const Calibration calibration = fit_calibration(fitted, accuracy);
  const std::optional<double> threshold = threshold_for(fitted, accuracy);
  const auto report = [&](const std::string& dataset, const ConfidentAnswers& answers) {
    const Calibrated it{answers.size(), reliability_of(answers), reliability_of(answers, calibration),
                        coverage_from(answers, threshold), risk_curve(answers, 20)};
    table.rows.push_back({comparison.model(model).name, dataset, std::to_string(it.questions),
                          strf("{:.1f}", it.raw.accuracy.difference), strf("{:.1f}", it.raw.confidence),
                          interval_text(it.raw.ece), interval_text(it.scaled.ece),
                          threshold ? strf("{:.4g}", *threshold) : "none", interval_text(it.coverage.share),
                          it.coverage.answered > 0 ? interval_text(it.coverage.accuracy) : ""});
    return calibrated_json(it);
  };
  const ConfidentAnswers all = answers_of(comparison, model);
  const std::vector<Dataset>& datasets = comparison.datasets();
  Json json = report(datasets.size() > 1 ? "pooled" : datasets.front().name, all);
  const std::size_t left_out = count_left_out(comparison, model, comparison.all_rows());
  json.update(Json{{"model", comparison.model(model).name},
                   {"temperature", calibration.temperature},
                   {"bias", calibration.bias},
                   {"left_out", left_out}});
  if (left_out > 0) {
    table.notes.push_back(strf("{} has no answer with a probability to {} of the {} questions, which are left out.",
                               comparison.model(model).name, left_out, left_out + all.size()));
  }
  for (std::size_t dataset = 0; datasets.size() > 1 && dataset < datasets.size(); ++dataset) {
    ConfidentAnswers own = all;
    std::erase_if(own, [&](const ConfidentAnswer& it) { return comparison.facts(it.row).dataset != dataset; });
    if (!own.empty()) json["datasets"][datasets[dataset].name] = report(datasets[dataset].name, own);
  }
  return json;
}

void calibrate(const CalibrateOptions& options) {
  std::vector<Path> inputs = options.data;
  inputs.insert(inputs.end(), options.fit_data.begin(), options.fit_data.end());
  for (const Names& files : {options.predictions, options.fit_predictions})
    inputs.insert(inputs.end(), files.begin(), files.end());
  check_output_files(inputs, {{"-o", options.output}, {"--table", options.table}});
  if (options.accuracy > 0 && options.accuracy <= 1)
    terminal().warn(strf("--accuracy runs from 0 to 100, so {} means {}%.", options.accuracy, options.accuracy));
  const Comparison reported = read_comparison(options.data, options.predictions, options.language);
  const Comparison fit =
      options.fit_data.empty()
          ? reported
          : read_comparison(options.fit_data,
                            options.fit_predictions.empty() ? options.predictions : options.fit_predictions,
                            options.language);
  if (fit.model_count() != reported.model_count())
    throw InputError("--fit-predictions must hold the same models as --predictions, in order.");
  if (!options.output.empty() && reported.model_count() > 1)
    throw InputError("-o holds one model's calibration; name one model.");
  const bool same = fit.datasets() == reported.datasets();
  TextTable table{{{"Model"},
                   {"Dataset"},
                   {"Questions", true},
                   {"EM", true},
                   {"Confidence", true},
                   {"ECE", true},
                   {"ECE, calibrated", true},
                   {"Threshold", true},
                   {"Answered, %", true},
                   {"Their EM", true}}};
  table.caption =
      strf("Calibration, and answering only where EM reaches {:g}; brackets hold 95% intervals", options.accuracy);
  if (same)
    table.notes = {
        "The threshold and the temperature were fitted on the questions reported, which flatters them; --fit names "
        "others."};
  Json models = Json::array();
  for (const std::size_t model : reported.all_models())
    models.push_back(report_model(reported, model, answers_of(fit, model), options.accuracy, table));
  if (!options.output.empty()) write_calibration(options.output, fit_calibration(answers_of(fit, 0), options.accuracy));
  if (!options.table.empty()) write_table(options.table, table);
  if (!options.json) return print_aligned(table);
  for (const std::string& note : table.notes) terminal().note(note);
  Json json = models.front();
  json["fitted_on_reported"] = same;
  if (models.size() > 1) json["models"] = models;
  print_json(json);
}

void add_calibrate(CLI::App& program) {
  const auto options = std::make_shared<CalibrateOptions>();
  CLI::App& command = *program.add_subcommand("calibrate", "Measure how far a model's probabilities can be trusted");
  command.add_option("DATA", options->data, "Files or folders of labelled questions")->required()->default_str("");
  command
      .add_option("--predictions", options->predictions, "An n-best file with probabilities; repeat it for more models")
      ->required()
      ->allow_extra_args(false)
      ->type_name("FILE")
      ->default_str("");
  command.add_option("--accuracy", options->accuracy, "The EM that the answers given must reach")
      ->check(CLI::Range(0.0, 100.0));
  command.add_option("--fit", options->fit_data, "Fit the threshold and the temperature on these questions")
      ->type_name("DATA")
      ->allow_extra_args(false)
      ->default_str("");
  command.add_option("--fit-predictions", options->fit_predictions, "The answers to those, if they are in other files")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->default_str("")
      ->needs("--fit");
  command.add_option("-o,--output", options->output, "Keep the fit, for --calibration in predict, ask and serve")
      ->type_name("FILE")
      ->default_str("");
  add_table_option(command, options->table);
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print JSON, with the reliability diagram's bins and the risk curve");
  add_data_options(command);
  command.callback([options] { calibrate(*options); });
}

const bool calibrate_added = register_command(33, add_calibrate);

}  // namespace

}  // namespace outspan
