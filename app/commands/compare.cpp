#include <iostream>

#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/terminal.h"
#include "core/analysis/filter/filter.h"
#include "core/analysis/statistics/statistics.h"

namespace outspan {
namespace {

struct CompareOptions {
  std::vector<Path> data;
  Names predictions;
  std::string filter;
  std::string language;
  bool json = false;
};

Json difference_json(const Interval& interval, double a, double b) {
  return {{"difference", interval.difference}, {"low", interval.low}, {"high", interval.high}, {"a", a}, {"b", b}};
}

std::string interval_line(const char* name, const Interval& interval, double a, double b) {
  return strf("{}  {:6.2f}  {:6.2f}  {:+7.2f}  {:+.2f} to {:+.2f}{}\n", name, a, b, interval.difference, interval.low,
              interval.high, interval.conclusive() ? "" : "  inconclusive");
}

Rows chosen_rows(const Comparison& comparison, const std::string& filter) try {
  return filter_rows(comparison, filter, {.shown = {0, 1}, .letters = {{"A", 0}, {"B", 1}}});
} catch (const FilterError& error) {
  throw InputError(strf("--filter, at '{}': {}", error.place.of(filter), error.what()));
}

void run_compare(const CompareOptions& options) {
  Comparison comparison(read_labelled(options.data, options.language));
  for (const std::string& file : options.predictions) {
    const AnswerSet set = read_answer_set(file);
    comparison.add(set.name, place_and_warn(set, comparison.datasets()));
  }
  const Rows rows = chosen_rows(comparison, options.filter);
  const Difference difference = paired_difference(comparison, 0, 1, rows);
  if (difference.questions == 0) throw InputError("No labelled question passes the filter; widen it.");
  const Scores a = comparison.scores(0, rows);
  const Scores b = comparison.scores(1, rows);
  if (options.json) {
    return print_json({{"em", difference_json(difference.em, a.em(), b.em())},
                       {"f1", difference_json(difference.f1, a.f1(), b.f1())},
                       {"wins", difference.wins},
                       {"losses", difference.losses},
                       {"questions", difference.questions},
                       {"passages", difference.passages},
                       {"language", language_json(comparison.datasets())}});
  }
  std::cout << strf("A: {}\nB: {}\n\n", printable(options.predictions[0]), printable(options.predictions[1]))
            << "         A       B    B - A  95% interval\n"
            << interval_line("EM", difference.em, a.em(), b.em()) << interval_line("F1", difference.f1, a.f1(), b.f1())
            << strf("\nQuestions: {}. Passages: {}. Wins (only B is exact): {}. Losses (only A is): {}.\n",
                    difference.questions, difference.passages, difference.wins, difference.losses)
            << language_lines(comparison.datasets());
}

void add_compare_command(CLI::App& program) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = *program.add_subcommand("compare", "Test the difference between two models' predictions");
  command.add_option("DATA", options->data, "Files or folders of labelled questions")->required()->default_str("");
  command.add_option("--predictions", options->predictions, predictions_help)
      ->required()
      ->expected(2)
      ->allow_extra_args(false)
      ->option_text("A B REQUIRED");
  command.add_option("--filter", options->filter, "Only the questions that pass, such as 'passage.length > 2000'");
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print JSON instead of a table");
  command.footer("Differences are B minus A, with a 95% paired bootstrap interval that resamples passages.");
  add_data_options(command);
  command.callback([options] { run_compare(*options); });
}

const bool compare_command_added = register_command(32, add_compare_command);

}  // namespace
}  // namespace outspan
