#pragma once

#include "core/experiment/file/experiment.h"
#include "ui/session/session.h"

// Having a finished model answer other questions. That is a run like any other, so it works for seeds, ensembles and
// a model for each dataset, outlives the window, and leaves answers that Compare can show.

namespace outspan {

// A group of data, as an experiment spells it.
struct QuestionsToAnswer {
  std::string group;
  Json paths;
};

struct AnsweringRun {
  ExperimentFile experiment;
  std::string split;      // the group, with a number after it if the run had other questions of that name
  bool answered = false;  // the run itself has these answers, under that split, so no other is needed
};

// The run's experiment, cut down to one model and reporting on these questions alone. It reads the data. Throws
// InputError if the model would have to be trained again.
AnsweringRun answering_run(const Workspace& workspace, const Run& run, const std::string& model,
                           const QuestionsToAnswer& questions);

// One model's answers to all of a split's datasets, as JSON or as the course's CSV.
void save_answers(const Workspace& workspace, const std::vector<Result>& results, const Path& file);

}  // namespace outspan
