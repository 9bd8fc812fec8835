#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/read.h"
#include "core/report/leaks.h"
#include "ui/session/session.h"

// All that the Data view shows about the opened files.

namespace outspan {

// In words, sorted. There is one of each for a passage, a question and a question's first answer.
struct Lengths {
  std::vector<int> passages;
  std::vector<int> questions;
  std::vector<int> answers;
};

struct SurveyedFile {
  CheckedDataset checked;
  Lengths lengths;
  fs::file_time_type written;
};

struct OpenedDataset {
  std::string role;
  Path file;
  std::shared_ptr<const SurveyedFile> contents;  // null if it could not be read
  std::string failure;
  std::size_t shared = 0;  // its passages that another role has too

  std::string title() const { return role + "/" + dataset_name(file); }
};

struct DataSurvey {
  std::vector<OpenedDataset> datasets;
  std::vector<SharedPassage> shared;
  Names warnings;          // of files that a folder's listing passed over
  bool own_split = false;  // made from the MRQA files, and so not the course's
};

// Files that `earlier` has read, and that have not changed, are not read again.
DataSurvey survey_data(const DataGroups& groups, const DataSurvey& earlier);

}  // namespace outspan
