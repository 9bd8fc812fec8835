#pragma once

#include "core/data/augment/augment.h"
#include "core/data/dataset.h"

namespace outspan {

// The `questions` method: new questions about the dataset's passages, up to `copies` for each that a passage has. A
// name, date or number is taken out of its sentence, and the rest becomes the question (Fabbri et al., 2020). They are
// rough, so distillation's `agreement` should sift them. Each names a question of its passage as its source.
Dataset generate_questions(const Dataset& dataset, const AugmentSettings& settings);

}  // namespace outspan
