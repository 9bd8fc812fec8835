#pragma once

#include "core/report/evidence.h"
#include "core/report/model_facts.h"
#include "core/report/model_scores.h"

// What would make a run's score mislead. A new warning is a function in warnings.cpp and a row in its table.

namespace outspan {

// `results` are the row's, finished seeds or not; `model` has those of other splits too.
struct Scrutiny {
  const PlannedModel& model;
  const std::vector<const Result*>& results;
  Evidence& evidence;
};

void add_warnings(ModelScores& row, const Scrutiny& scrutiny);

// Sets the published score, and the ways in which ours was obtained differently.
void add_published(ModelScores& row, const Scrutiny& scrutiny);

}  // namespace outspan
