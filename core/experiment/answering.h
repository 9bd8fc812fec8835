#pragma once

#include <string>

#include "core/analysis/scoring/answer_rules.h"
#include "core/data/dataset.h"
#include "core/experiment/settings.h"
#include "core/experiment/steps/events.h"

namespace outspan {

// Settles `no_answer: auto`, which lets a model abstain only on data that has a question labelled unanswerable.
AnswerRules answer_rules(const PredictSettings& settings, const Dataset& dataset);

// What `auto` chose and why, as a sentence; empty if the settings made the choice.
std::string no_answer_note(const PredictSettings& settings, const Dataset& dataset);

// Curves, selection and teachers read once, so that more readings neither slow training nor make it run again.
PredictSettings while_training(PredictSettings settings);

// How a teacher answers: by the student's rules, but with the decoder that can give any span, and 20 candidates.
PredictSettings teacher_settings(PredictSettings student, Quantize quantize);

// With the dataset's name and the scores; the caller adds where and how the answers were made.
Evaluated evaluation_of(const Dataset& dataset, const Predictions& predictions);

}  // namespace outspan
