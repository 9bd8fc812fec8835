#pragma once

#include <string>
#include <vector>

#include "core/base/files.h"

// Checks on the file that a command is about to write. Each throws InputError.

namespace outspan {

// It may be none of `inputs`, nor a data file of a folder among them.
void refuse_to_replace(const std::vector<Path>& inputs, const Path& output);

struct NamedOutput {
  std::string option;  // "-o"
  Path file;           // empty if the option was not given
};

// For a command with several outputs: no two may be one file, and none may replace an input.
void check_output_files(const std::vector<Path>& inputs, const std::vector<NamedOutput>& outputs);

// Its name must let SQuAD JSON be read back.
void check_squad_name(const Path& output);

}  // namespace outspan
