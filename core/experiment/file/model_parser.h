#pragma once

#include "core/experiment/file/node.h"

namespace outspan {

// Adds what an entry of `models` describes: one model, or one for each model that it starts from.
void add_models(const Node& entry, const Path& folder, Experiment& experiment);

}  // namespace outspan
