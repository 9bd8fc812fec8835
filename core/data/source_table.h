#pragma once

#include <vector>

#include "core/base/files.h"
#include "core/data/options.h"

// A data file as its owner knows it, before any role is given to its columns. Bad input throws InputError.

namespace outspan {

struct SourceTable {
  Names header;
  std::vector<Names> rows;  // each as long as the header
};

// A row for each record, in the file's order, as DataReport::row_questions counts them. A nested value is JSON.
SourceTable read_source_table(const Path& file, const DatasetOptions& options = {});

// The first records, with a column for each path that can be given a role, and long values cut short.
SourceTable preview_source_table(const Path& file, std::size_t rows, const DatasetOptions& options = {});

}  // namespace outspan
