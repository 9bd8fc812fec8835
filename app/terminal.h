#pragma once

#include "core/base/reporter.h"

namespace outspan {

// Reports on standard error: a bar that is redrawn on a terminal, and an occasional line in a file or pipe.
const Reporter& terminal();

// Takes the bar off the screen, before other text is written.
void clear_progress();

}  // namespace outspan
