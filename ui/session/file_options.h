#pragma once

#include "core/base/json.h"
#include "core/data/read.h"
#include "core/store/workspace.h"

// What the user said in Data about each file. The workspace keeps it, even once the file is closed.

namespace outspan {

FileOptions load_file_options(const Workspace& workspace);

// Empty options are forgotten.
void save_file_options(const Workspace& workspace, const Path& file, const DatasetOptions& options);

// An experiment's "datasets", for the files of these groups.
Json options_by_dataset(const Workspace& workspace, const Json& groups);

DatasetOptions options_of(const FileOptions& all, const Path& file);

}  // namespace outspan
