#pragma once

#include "core/engine/encoders/model.h"
#include "core/engine/inference/predictor.h"

namespace outspan {

// Answers in `settings.readings` readings: one of the passages, and the others of excerpts around its best answers. A
// span's probability is the mean of the readings'.
Predictions answer_in_readings(Network& network, const Model& model, const Dataset& dataset,
                               const PredictSettings& settings, const Reporter& reporter, KeptLogits& kept);

}  // namespace outspan
