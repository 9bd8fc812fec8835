#pragma once

#include "core/report/model_facts.h"
#include "core/report/report.h"

// What a model is: where it started, what it was trained on and how, and what came of it.

namespace outspan {

struct ModelCard {
  std::string name;
  std::vector<ModelFact> facts;
  Names warnings;
};

// It reads files, so the window calls it in the background.
ModelCard model_card(const Workspace& workspace, const Snapshot& snapshot, const ModelScores& row);

struct CardDifference {
  std::string title;
  std::string first;  // empty if the fact does not apply to this model
  std::string second;
};

std::vector<CardDifference> card_differences(const ModelCard& first, const ModelCard& second);

// export_model(), with the card of those very weights and their scores as the folder's README.md.
void export_with_card(const Workspace& workspace, const Report& report, const Result& result, const Path& folder);

}  // namespace outspan
