#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/files.h"
#include "core/data/options.h"

// What the planner needs to know of files. Launch plans again at every edit, so answers are remembered until the
// file's size or time changes; a data step checks the hash once more before it trusts it.

namespace outspan {

std::string remembered_sha256(const Path& file);

struct DataFacts {
  std::int64_t questions = 0;
  std::int64_t labelled = 0;
  std::int64_t passages = 0;  // distinct
  std::int64_t tokens = 0;    // a rough count, over all windows
  // A hash of the questions as they are read, unless the first release read them so too. It is part of a data step's
  // identity, so a step that holds another reading of the same bytes is not reused.
  std::optional<std::string> reading;
};

DataFacts data_facts(const Path& file, const DatasetOptions& options = {});

// options_for(files, shared).
std::vector<DatasetOptions> remembered_options_for(const std::vector<Path>& files, const DatasetOptions& shared);

}  // namespace outspan
