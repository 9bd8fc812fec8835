#pragma once

#include <memory>
#include <string>

#include "core/experiment/engine.h"

namespace outspan {

// What predicting does with a model that has no question-answering head.
enum class Untrained { guess, refuse };

// `device` is auto, cpu, cuda or cuda:N. Making an engine is cheap: the device is first touched when it is used.
std::unique_ptr<Engine> make_engine(const std::string& device = "auto", Untrained untrained = Untrained::guess);

// If `choice` is auto or cuda and there are several GPUs, those that work: "cuda:0", "cuda:1" and so on. Otherwise
// `choice` alone. It makes no CUDA context.
Names device_names(const std::string& choice);

}  // namespace outspan
