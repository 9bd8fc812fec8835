#pragma once

#include <c10/core/Device.h>

#include "core/base/reporter.h"
#include "core/data/augment/augment.h"
#include "core/data/dataset.h"

namespace outspan {

// Paraphrases questions and passages by translating them to another language and back. Only the new examples.
Dataset back_translate(const Dataset& dataset, const AugmentSettings& settings, c10::Device device,
                       const Reporter& reporter);

}  // namespace outspan
