#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/base/names.h"

// What `outspan doctor` finds. It needs no network and no data. A `device` is auto, cpu, cuda or cuda:N.

namespace outspan {

struct ModelFit {
  std::string name;
  std::optional<bool> fits;  // for training; absent if the model is not on this machine
  std::string detail;
};

struct MachineReport {
  std::string build;
  std::string driver;
  Names cards;
  std::string failure;  // why the device cannot be used; the rest is then empty

  std::string device;  // "cpu" or "cuda:0"
  std::string precision;
  std::string description;
  std::string why_cpu;     // if `auto` chose it
  bool fell_back = false;  // although the build or the machine is made for a GPU
  std::int64_t free_bytes = 0;
  std::string tactics;  // for a model of DistilBERT's size
  std::vector<ModelFit> models;
};

// Throws InputError for a name that is no device.
MachineReport look_at_machine(const std::string& device, const Names& models);

struct CheckResult {
  std::string name;
  bool passed = false;
  std::string detail;
};

// Runs every check, whatever became of those before it, and tells each result as soon as it is known. The last one
// times updates of a model of DistilBERT's size, and their rate is returned.
std::optional<double> examine(const std::string& device, const std::function<void(const CheckResult&)>& tell);

}  // namespace outspan
