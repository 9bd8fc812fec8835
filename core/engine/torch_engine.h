#pragma once

#include <memory>
#include <string>

#include "core/experiment/engine.h"

namespace outspan {

// `device` is auto, cpu, cuda or cuda:N. Making an engine is cheap: the device is first touched when it is used.
std::unique_ptr<Engine> make_engine(const std::string& device = "auto");

}  // namespace outspan
