#pragma once

#include "ui/analyse/sheet.h"
#include "ui/charts/print/printable.h"

namespace outspan {

// Its parts are the sheet's sections, or its rows by the dozen, and its columns. Columns that do not fit the width go
// on below, beside a repeat of those that name the rows.
Printable printable_sheet(const Sheet& sheet);

}  // namespace outspan
