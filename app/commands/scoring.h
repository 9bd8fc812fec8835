#pragma once

#include "core/analysis/io/answer_file.h"
#include "core/analysis/scoring/score.h"
#include "core/base/json.h"

// What score, vote and compare share.

namespace outspan {

inline constexpr const char* predictions_help =
    "The course's CSV, id-to-answer JSON, Transformers' n-best JSON, or FILE#COLUMN of a wide CSV";

// Throws InputError if no question has a label.
std::vector<Dataset> read_labelled(const std::vector<Path>& data);

// Warns of whatever bears on the score.
std::vector<Predictions> place_and_warn(const AnswerSet& set, const std::vector<Dataset>& datasets);

// {em, f1, questions}, with null scores if nothing is labelled.
Json scores_json(const Scores& scores);

}  // namespace outspan
