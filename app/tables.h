#pragma once

#include "core/analysis/io/table.h"

namespace outspan {

// Writes the table to standard output, with its caption and notes.
void print_aligned(TextTable table);

}  // namespace outspan
