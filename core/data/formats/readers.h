#pragma once

#include <string_view>

#include "core/data/read.h"

namespace outspan {

// SQuAD, MRQA or rows, as one JSON document or as JSON Lines.
CheckedDataset parse_json_dataset(std::string_view bytes, const Path& file);

// CSV or TSV.
CheckedDataset parse_table_dataset(std::string_view bytes, const Path& file);

}  // namespace outspan
