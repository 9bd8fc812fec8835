#pragma once

#include "core/engine/training/methods.h"
#include "core/engine/training/optimizer.h"
#include "core/experiment/events.h"

namespace outspan {

// The model with the heads that the method trains. Says where a head that it lacked came from.
Model model_for_training(const std::string& name, const TrainSettings& settings, const Reporter& reporter);

// Weights on a device, and what updates them. It touches no file, so the benchmark times what the trainer runs.
struct Learner {
  // Takes the model's weights to the device. The model, the settings and the reporter must outlive it.
  Learner(Model& model, const std::vector<Dataset>& data, const TrainSettings& settings, const Device& device,
          const Reporter& reporter);

  // Does `update`, counted from 0. Throws Diverged.
  Updated learn(std::int64_t update);

  Model& model;
  const TrainSettings& settings;
  const Reporter& reporter;
  Examples examples;
  Network network;
  AdamW optimizer;
  std::int64_t tokens = 0;  // learnt from so far
};

}  // namespace outspan
