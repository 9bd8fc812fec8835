#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/read.h"
#include "core/report/leaks.h"
#include "ui/session/file_options.h"
#include "ui/session/session.h"

// All that the Data view shows about the opened files.

namespace outspan {

// In words, sorted. There is one of each for a passage, a question and a question's first answer.
struct Lengths {
  std::vector<int> passages;
  std::vector<int> questions;
  std::vector<int> answers;
};

// Changes whenever a file does, or the list of a folder's files.
struct FileStamp {
  explicit FileStamp(const Path& path);

  fs::file_time_type written;
  std::uintmax_t size = 0;
  bool operator==(const FileStamp&) const = default;
};

struct SurveyedFile {
  CheckedDataset checked;
  Lengths lengths;
  DatasetOptions options;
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
  Names warnings;                    // of files that a folder's listing passed over
  bool own_split = false;            // made from the MRQA files, and so not the course's
  std::map<Path, FileStamp> stamps;  // of the files and folders, from just before they were read
};

// Files that `earlier` has read, and that have not changed, are not read again.
DataSurvey survey_data(const DataGroups& groups, const FileOptions& options, const DataSurvey& earlier);

// Whether none of its files and folders has changed since.
bool is_current(const DataSurvey& survey);

}  // namespace outspan
