#pragma once

#include "core/engine/device.h"
#include "core/experiment/engine.h"

namespace outspan {

// Engine::train, on this device.
TrainOutcome train_model(const TrainJob& job, const Device& device, const Reporter& reporter);

}  // namespace outspan
