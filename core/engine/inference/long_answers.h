#pragma once

#include "core/base/reporter.h"
#include "core/data/windows.h"

namespace outspan {

// Warns of the questions whose every gold span has more than `most_tokens`, so that no model can get them right.
void warn_of_long_answers(const Dataset& dataset, const Windows& windows, int most_tokens, const Reporter& reporter);

}  // namespace outspan
