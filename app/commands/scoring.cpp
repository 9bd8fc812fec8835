#include "app/commands/scoring.h"

#include <algorithm>

#include "app/data_input.h"
#include "app/terminal.h"

namespace outspan {

void add_language_option(CLI::App& command, std::string& code) {
  Names codes;
  for (const Language& language : languages().subspan(1)) codes.push_back(language.code);
  const auto set = [&code](const std::string& given) { code = find_language(given).code; };
  const std::string help = strf("Compare answers by a language's rules, not SQuAD's: {}", join(codes));
  command.add_option_function<std::string>("--language", set, help)->type_name("CODE");
}

void set_language(std::vector<Dataset>& datasets, const std::string& code) {
  for (Dataset& dataset : datasets) {
    if (!code.empty()) dataset.language = code;
    if (const auto warning = language_warning(dataset, "--language CODE")) terminal().warn(*warning);
  }
}

Json language_json(std::span<const Dataset> datasets) {
  const std::string& code = datasets.front().language;
  const bool shared = std::ranges::count(datasets, code, &Dataset::language) == std::ssize(datasets);
  return shared && !code.empty() ? Json(code) : Json();
}

std::string language_lines(std::span<const Dataset> datasets) {
  std::string lines;
  for (const Language& language : languages().subspan(1)) {
    if (std::ranges::count(datasets, language.code, &Dataset::language) == 0) continue;
    lines += strf("Scored as {}, by {}'s rules.\n", language.name, language.benchmark);
  }
  return lines;
}

std::vector<Dataset> read_labelled(const std::vector<Path>& data, const std::string& language) {
  std::vector<Dataset> datasets = read_data(data);
  const auto labelled = [](const Dataset& dataset) {
    return std::ranges::any_of(dataset.questions, &Question::labelled);
  };
  if (std::ranges::none_of(datasets, labelled)) {
    throw InputError(strf("{} has no gold answers to score against; name labelled data.", data.front().string()));
  }
  set_language(datasets, language);
  return datasets;
}

std::vector<Predictions> place_and_warn(const AnswerSet& set, const std::vector<Dataset>& datasets) {
  PlacedAnswers placed = place_answers(set, datasets);
  placed.report.ambiguous.clear();
  for (const std::string& warning : placed.report.warnings()) terminal().warn(strf("{}: {}", set.name, warning));
  return std::move(placed.predictions);
}

Comparison read_comparison(const std::vector<Path>& data, const Names& predictions, const std::string& language) {
  Comparison comparison(read_labelled(data, language));
  for (const std::string& file : predictions) {
    for (const AnswerSet& set : read_answer_sets(file))
      comparison.add(set.name, place_and_warn(set, comparison.datasets()));
  }
  return comparison;
}

std::string interval_text(const Interval& interval) {
  return strf("{:.1f} ({:.1f} to {:.1f})", interval.difference, interval.low, interval.high);
}

Json interval_json(const Interval& interval) {
  return {{"value", interval.difference}, {"low", interval.low}, {"high", interval.high}};
}

void add_table_option(CLI::App& command, Path& file) {
  command.add_option("--table", file, "Also write the table, as .csv, .md or .tex")->type_name("FILE")->default_str("");
}

Json scores_json(const Scores& scores) {
  const bool known = scores.questions > 0;
  return {{"em", known ? Json(scores.em()) : Json()},
          {"f1", known ? Json(scores.f1()) : Json()},
          {"questions", scores.questions}};
}

}  // namespace outspan
