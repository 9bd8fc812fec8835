#pragma once

#include <functional>

#include "core/analysis/io/table.h"
#include "core/experiment/steps/step_folder.h"
#include "core/report/model_scores.h"
#include "core/store/workspace.h"

namespace outspan {

// What one stage's choice among its trials was based on. The scores are F1, or minus the loss for masked LM.
struct SelectionScore {
  const Trial* trial = nullptr;  // the winner; the first if the starting model was kept
  Choice choice;
};

// Those that led to the result, in order of stage.
std::vector<SelectionScore> selection_scores(const Workspace& workspace, const Result& result);
// The same, from a caller that keeps the choices it has read.
using ChoiceReader = std::function<std::optional<Choice>(const StepId& selector)>;
std::vector<SelectionScore> selection_scores(const Result& result, const ChoiceReader& read);

// The logs of the training that is part of the result's weights: none of a stage that kept its starting model.
Names kept_trials(const Result& result, const std::vector<SelectionScore>& scores);

// Which of the winning trial's weights were kept: "update 8", and whether they were then averaged.
std::string kept_text(const Choice& choice);

// One line for each choice behind these rows.
TextTable selection_table(const Workspace& workspace, const std::vector<ModelScores>& rows);

}  // namespace outspan
