#pragma once

#include "core/experiment/file/node.h"

namespace outspan {

// An experiment's "probes". Its data, groups and models must have been parsed.
Probing parse_probing(const Node& node, const Experiment& experiment);

}  // namespace outspan
