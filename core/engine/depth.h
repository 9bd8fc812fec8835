#pragma once

#include <cmath>
#include <string>

#include "core/experiment/settings.h"
#include "core/model/encoder_config.h"

namespace outspan {

// How far above the input a weight lies: 0 for the embeddings, 1 for the first layer, and layers + 1 for the heads.
inline int depth_of(const std::string& name, const EncoderConfig& config) {
  constexpr std::string_view layer = "layer.";
  if (name.starts_with(layer)) return std::stoi(name.substr(layer.size())) + 1;
  if (name.starts_with("convolution")) return 1;
  for (const char* top : {"qa.", "mlm.", "head.", "final_norm."}) {
    if (name.starts_with(top)) return static_cast<int>(config.layers) + 1;
  }
  return 0;
}

// The greatest depth that `freeze` keeps as it is; -1 for none.
inline int frozen_depth(const TrainSettings& settings, const EncoderConfig& config) {
  return settings.freeze ? static_cast<int>(std::lround(*settings.freeze * static_cast<double>(config.layers))) : -1;
}

}  // namespace outspan
