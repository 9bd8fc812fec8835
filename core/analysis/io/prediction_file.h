#pragma once

#include "core/analysis/prediction.h"
#include "core/analysis/scoring/answer_rules.h"
#include "core/base/files.h"
#include "core/data/dataset.h"

// The file in which a workspace keeps one model's predictions on one dataset. docs/scores.md describes it.

namespace outspan {

// The rules are recorded where they are known.
void save_predictions(const Path& file, const Dataset& dataset, const Predictions& predictions,
                      const std::optional<AnswerRules>& rules = {});

// Throws InputError if the file is damaged, newer than this program or made for other questions.
Predictions load_predictions(const Path& file, const Dataset& dataset);

// Only each question's best candidate, without votes; several times as fast.
Predictions load_best_predictions(const Path& file, const Dataset& dataset);

// One question's prediction, without reading the whole file.
Prediction load_prediction(const Path& file, const Dataset& dataset, std::size_t question);

}  // namespace outspan
