#pragma once

#include "core/report/model_scores.h"

// How a row's model was allowed to answer, and how it did on questions with and without an answer.

namespace outspan {

// Pooled over the row's datasets. Nothing unless some of their questions are unanswerable, or for an import.
std::optional<SeedScores> answerable_scores(const ModelScores& row);
std::optional<SeedScores> unanswerable_scores(const ModelScores& row);

// What departs from the usual rules, as in "may abstain" and "up to 100 tokens".
Names unusual_rules(const ModelScores& row);

// Whether the two are known to have answered some dataset by different rules.
bool rules_differ(const ModelScores& a, const ModelScores& b);

}  // namespace outspan
