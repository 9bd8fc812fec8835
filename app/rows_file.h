#pragma once

#include "core/analysis/prediction.h"
#include "core/data/source_table.h"

namespace outspan {

// The user's own table, which gets a model's answers added to it.
class RowsFile {
 public:
  // Throws InputError unless `data` is one file with a question in each row, and `output` is named as a CSV file.
  RowsFile(const std::vector<Path>& data, Path output);

  // The rows and columns as they were, followed by `predicted` and `confidence`.
  void write(const Predictions& predictions) const;

 private:
  Path output_;
  SourceTable table_;
  std::vector<std::size_t> row_questions_;
};

}  // namespace outspan
