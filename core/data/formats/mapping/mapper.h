#pragma once

#include "core/data/read.h"

namespace outspan {

// Turns a file's records into questions. `chosen` holds paths that the file has, starting at its records.
CheckedDataset map_records(std::string_view bytes, const Path& file, const Columns& chosen);

}  // namespace outspan
