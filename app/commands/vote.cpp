#include <iostream>
#include <set>

#include "app/command.h"
#include "app/commands/scoring.h"
#include "app/data_input.h"
#include "app/outputs.h"
#include "app/terminal.h"
#include "core/analysis/scoring/ensemble.h"
#include "core/analysis/statistics/statistics.h"

namespace outspan {
namespace {

struct VoteOptions {
  Names files;
  Path output;
  std::vector<Path> data;
  std::string by = "vote";
  std::string language;
  bool json = false;
};

// Stands in for the data: every id that any member has, as a question without a label.
Dataset questions_of(const std::vector<AnswerSet>& sets, const std::string& language) {
  std::set<std::string> ids;
  for (const AnswerSet& set : sets) {
    for (const auto& [id, prediction] : set.by_id) ids.insert(id);
  }
  Dataset dataset{.passages = {{}}, .language = language};
  for (const std::string& id : ids) dataset.questions.push_back({id});
  return dataset;
}

// Without the data, the first member's answers show the script.
void warn_of_script(const AnswerSet& set, const std::string& language) {
  std::vector<Dataset> answers = {{.name = set.name}};
  for (const auto& [id, prediction] : set.by_id) {
    answers.front().questions.push_back({.answers = {{prediction.candidates.front().text}}});
  }
  set_language(answers, language);
}

// Placeholders for no answer can be told from real answers only beside their passages.
void clear_placeholders(AnswerSet& set, const std::vector<Dataset>& datasets) {
  for (const std::string& id : place_answers(set, datasets).report.placeholders) {
    if (const auto found = set.by_id.find(id); found != set.by_id.end()) found->second.candidates.front().text.clear();
  }
}

AnswerSet combine(const std::vector<AnswerSet>& sets, const Dataset& questions, const std::string& by) {
  std::vector<Member> members;
  for (const AnswerSet& set : sets) {
    PlacedAnswers placed = place_answers(set, {&questions, 1});
    require_match(set, placed.report);
    for (const std::string& warning : ImportReport{.missing = placed.report.missing}.warnings()) {
      terminal().warn(strf("{}: {}", set.name, warning));
    }
    members.push_back({set.name, std::move(placed.predictions.front())});
  }
  AnswerSet voted{"the ensemble"};
  add_answers(voted, questions,
              by == "vote" ? majority_vote(members, language_of(questions)) : sum_probabilities(members));
  return voted;
}

void report(const Comparison& comparison, const Models& members, bool json) {
  const Rows rows = comparison.all_rows();
  const EnsembleStatistics of = ensemble_statistics(comparison, members, rows);
  const Scores ensemble = comparison.scores(members.size(), rows);
  Json result = {{"members", members.size()},
                 {"questions", rows.size()},
                 {"unanimous", of.unanimous},
                 {"clear_majority", of.clear_majority},
                 {"language", language_json(comparison.datasets())}};
  std::string text = strf("Members: {}. Questions: {}. Unanimous: {:.1f}%. Clear majority: {:.1f}%.\n", members.size(),
                          rows.size(), of.unanimous, of.clear_majority);
  if (comparison.labelled()) {
    result["mean"] = {{"em", of.em.mean}, {"f1", of.f1.mean}};
    result["sd"] = {{"em", of.em.sd}, {"f1", of.f1.sd}};
    result["ensemble"] = scores_json(ensemble);
    result["oracle"] = scores_json(of.oracle);
    text += strf("\n{:21}{:>6}{:>16}\n", "", "EM", "F1");
    text +=
        strf("Members' mean ± SD   {:6.2f} ± {:<5.2f}  {:6.2f} ± {:.2f}\n", of.em.mean, of.em.sd, of.f1.mean, of.f1.sd);
    text += strf("Ensemble             {:6.2f}{:16.2f}\n", ensemble.em(), ensemble.f1());
    text += strf("Best member each time{:6.2f}{:16.2f}\n", of.oracle.em(), of.oracle.f1());
  }
  if (json) return print_json(result);
  std::cout << text << language_lines(comparison.datasets());
}

void run_vote(const VoteOptions& options) {
  check_answer_file_name(options.output);
  std::vector<AnswerSet> sets;
  std::vector<Path> inputs = options.data;
  for (const std::string& file : options.files) {
    std::ranges::move(read_answer_sets(file), std::back_inserter(sets));
    inputs.push_back(split_answer_source(file).first);
  }
  refuse_to_replace(inputs, options.output);
  std::vector<Dataset> datasets = read_data(options.data);
  set_language(datasets, options.language);
  if (datasets.empty()) warn_of_script(sets.front(), options.language);
  for (AnswerSet& set : sets) clear_placeholders(set, datasets);
  const Dataset questions = questions_of(sets, datasets.empty() ? options.language : datasets.front().language);
  const AnswerSet voted = combine(sets, questions, options.by);

  Comparison comparison(options.data.empty() ? std::vector{questions} : std::move(datasets));
  for (const AnswerSet& set : sets) comparison.add(set.name, place_answers(set, comparison.datasets()).predictions);
  const Models members = comparison.all_models();
  comparison.add(voted.name, options.data.empty() ? place_answers(voted, comparison.datasets()).predictions
                                                  : place_and_warn(voted, comparison.datasets()));
  write_answer_set(options.output, voted);
  report(comparison, members, options.json);
}

void add_vote_command(CLI::App& program) {
  const auto options = std::make_shared<VoteOptions>();
  CLI::App& command = *program.add_subcommand("vote", "Combine several models' predictions by majority");
  command.add_option("FILE", options->files, strf("{}; a whole wide CSV gives all its models", predictions_help))
      ->required()
      ->default_str("");
  command.add_option("-o,--output", options->output, "A .json or .csv file")->required()->type_name("FILE");
  command.add_option("--by", options->by, "Count votes, or sum the probabilities in n-best files")
      ->check(CLI::IsMember({"vote", "probability"}));
  command.add_option("--data", options->data, "Labelled questions, to score the members and the ensemble")
      ->type_name("DATA")
      ->default_str("");
  add_language_option(command, options->language);
  command.add_flag("--json", options->json, "Print the statistics as JSON");
  command.footer(
      "Answers are compared as scoring compares them. A tie goes to the larger sum of probabilities, if every file "
      "has them, and then to the file listed first.");
  add_data_options(command);
  command.callback([options] { run_vote(*options); });
}

const bool vote_command_added = register_command(31, add_vote_command);

}  // namespace
}  // namespace outspan
