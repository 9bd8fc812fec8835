#pragma once

#include "core/base/reporter.h"
#include "core/data/augment/augment.h"
#include "core/data/write.h"

namespace outspan {

// The `words` and `synonyms` methods. Gives only the new examples, under the dataset's name.
// Answers are never edited, and all text outside the edited words stays byte for byte.
Dataset augment_words(const Dataset& dataset, const AugmentSettings& settings, const Reporter& reporter = {});

// The same, handing over each copy of a passage, with its questions, as soon as it is made.
void stream_augmented_words(const Dataset& dataset, const AugmentSettings& settings, const DatasetSink& sink,
                            const Reporter& reporter = {});

}  // namespace outspan
