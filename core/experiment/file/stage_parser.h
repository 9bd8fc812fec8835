#pragma once

#include "core/experiment/file/node.h"

namespace outspan {

// `experiment` must already hold its data groups.
Stage parse_stage(const Node& node, const Experiment& experiment);

// Names of groups, checked against the experiment's.
Names parse_groups(const Node& node, const Experiment& experiment);

}  // namespace outspan
