#pragma once

#include <vector>

#include "app/command.h"
#include "core/base/files.h"
#include "core/data/dataset.h"
#include "core/data/options.h"

// How every command reads its DATA.

namespace outspan {

// Adds --column. A command that calls read_data calls this too.
void add_data_options(CLI::App& command);

// What those options said.
const DatasetOptions& data_options();

// Every file of these files and folders, with warnings on the terminal.
std::vector<Dataset> read_data(const std::vector<Path>& paths);

}  // namespace outspan
