#pragma once

#include <memory>

#include "core/report/model_names.h"
#include "core/report/model_scores.h"

// All that is said about a workspace's models. The window and the command line only print it.

namespace outspan {

struct Report {
  ModelNames names;
  std::vector<ModelScores> rows;  // of every run, archived or not, oldest first; then of the imports
  Names problems;                 // a sentence for each import that could not be read

  // The row that holds a StoredModel's answers to this split. Null for a trial, or a seed that has not finished.
  const ModelScores* find(const std::string& stored_id, const Split& split) const;
};

// Makes reports, and reads again only the runs that have changed. One thread at a time may use it.
class ReportWriter {
 public:
  explicit ReportWriter(const Workspace& workspace);
  ~ReportWriter();

  Report write(const Snapshot& snapshot);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace outspan
