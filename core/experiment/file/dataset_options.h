#pragma once

#include "core/experiment/file/node.h"

namespace outspan {

// The keys of DatasetOptions, which may stand at the top of an experiment or in an entry of its "datasets".
Names dataset_option_keys();

// Fills Experiment::dataset_options. The groups must be known already.
void parse_dataset_options(const Node& root, Experiment& experiment);

}  // namespace outspan
