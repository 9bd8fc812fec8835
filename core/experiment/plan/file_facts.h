#pragma once

#include <cstdint>
#include <string>

#include "core/base/files.h"

// What the planner needs to know of files. Launch plans again at every edit, so answers are remembered until the
// file's size or time changes; a data step checks the hash once more before it trusts it.

namespace outspan {

std::string remembered_sha256(const Path& file);

struct DataFacts {
  std::int64_t questions = 0;
  std::int64_t labelled = 0;
  std::int64_t passages = 0;  // distinct
  std::int64_t tokens = 0;    // a rough count, over all windows
};

DataFacts data_facts(const Path& file);

}  // namespace outspan
