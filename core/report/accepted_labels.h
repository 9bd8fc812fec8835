#pragma once

#include "core/report/model_scores.h"

namespace outspan {

// Labels that were a model's own proposals flatter that model, and those trained from it.

// How Question::label_sources names the weights that gave a step's answers; for a vote, each member's.
Names label_sources_of(const Path& steps, const StepId& answers);

// How many questions have a label from each source.
using SourceCounts = std::map<Names, std::int64_t>;
SourceCounts count_sources(const Dataset& dataset);

// If any of the labels came from the model that gave these answers, or from the one that it started from. An import
// has no `answers` step, and its name as its `base_model`.
std::optional<ModelWarning> accepted_label_warning(const SourceCounts& counts, const std::string& dataset,
                                                   const Path& steps, const StepId& answers,
                                                   const std::string& base_model);

}  // namespace outspan
