#pragma once

#include "core/experiment/file/experiment.h"

namespace outspan {

struct DataFile {
  Path path;
  DatasetOptions options;
};

// A group's files, each with the options that the experiment, the group and the dataset's own entry give it. A column
// that is named for several files applies to those that have it. Throws InputError.
std::vector<DataFile> data_files(const Experiment& experiment, const std::string& group);

}  // namespace outspan
