#pragma once

#include <vector>

#include "core/base/files.h"

// Checks on the file that a command is about to write. Each throws InputError.

namespace outspan {

// It may be none of `inputs`, nor a data file of a folder among them.
void refuse_to_replace(const std::vector<Path>& inputs, const Path& output);

// Its name must let SQuAD JSON be read back.
void check_squad_name(const Path& output);

}  // namespace outspan
