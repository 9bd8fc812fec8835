#pragma once

#include "app/command.h"
#include "core/analysis/io/answer_file.h"
#include "core/analysis/scoring/score.h"
#include "core/analysis/statistics/statistics.h"
#include "core/base/json.h"

// What score, vote and compare share.

namespace outspan {

inline constexpr const char* predictions_help =
    "A table, JSON or JSON Lines of ids and answers, an n-best file, or FILE#COLUMN of a wide table";

// --language, which leaves a code of the table in `code`.
void add_language_option(CLI::App& command, std::string& code);

// Gives each dataset that language, if there is one, and warns where SQuAD's rules cannot score the answers.
void set_language(std::vector<Dataset>& datasets, const std::string& code);

// The datasets' language for --json: null for SQuAD's rules, and if they differ.
Json language_json(std::span<const Dataset> datasets);

// "Scored as Chinese, by MLQA's rules.\n" for each language that is named.
std::string language_lines(std::span<const Dataset> datasets);

// Throws InputError if no question has a label.
std::vector<Dataset> read_labelled(const std::vector<Path>& data, const std::string& language);

// Warns of whatever bears on the score.
std::vector<Predictions> place_and_warn(const AnswerSet& set, const std::vector<Dataset>& datasets);

// The labelled data, with every model of the files of predictions.
Comparison read_comparison(const std::vector<Path>& data, const Names& predictions, const std::string& language);

// "41.2 (36.0 to 46.6)", and {value, low, high}.
std::string interval_text(const Interval& interval);
Json interval_json(const Interval& interval);

// Adds --table.
void add_table_option(CLI::App& command, Path& file);

// {em, f1, questions}, with null scores if nothing is labelled.
Json scores_json(const Scores& scores);

}  // namespace outspan
