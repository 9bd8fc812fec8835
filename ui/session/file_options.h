#pragma once

#include <map>

#include "core/data/options.h"
#include "core/store/workspace.h"

// What the user said in Data about each file. The workspace keeps it, even once the file is closed.

namespace outspan {

using FileOptions = std::map<Path, DatasetOptions>;

FileOptions load_file_options(const Workspace& workspace);

// Empty options are forgotten.
void save_file_options(const Workspace& workspace, const Path& file, const DatasetOptions& options);

DatasetOptions options_of(const FileOptions& all, const Path& file);

}  // namespace outspan
