#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace outspan {

struct Progress {
  std::string activity;  // "Training", "Downloading model.safetensors"
  std::int64_t done = 0;
  std::int64_t total = 0;
  std::string detail;  // "loss 1.23, 410 tokens/s"
};

// How long work speaks to whoever waits for it. By default it is silent. Receivers throttle, so call them freely.
struct Reporter {
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

}  // namespace outspan
