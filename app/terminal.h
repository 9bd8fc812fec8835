#pragma once

#include <string>
#include <string_view>

#include "core/base/reporter.h"

namespace outspan {

// Reports on standard error: a bar that is redrawn on a terminal, and an occasional line in a file or pipe.
const Reporter& terminal();

// Takes the bar off the screen, before other text is written.
void clear_progress();

// From now on, a control character written to std::cout or std::cerr, other than a newline or a tab, appears as
// "\u001b", so that no name or answer can drive the terminal. JSON means the same afterwards.
void escape_control_characters();

// With newlines and tabs escaped too, for a name that must stay on its line.
std::string printable(std::string_view text);

}  // namespace outspan
