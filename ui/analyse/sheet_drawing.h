#pragma once

#include "ui/analyse/sheet.h"
#include "ui/charts/print/printable.h"

namespace outspan {

// How many columns, from the first, say which row is which.
std::size_t naming_columns(const Sheet& sheet);

// A sheet on paper, under a key to its models' letters. Its title is left to the paper's caption.
Drawing sheet_drawing(const Sheet& sheet, double width, const QFont& font);

}  // namespace outspan
