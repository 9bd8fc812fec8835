#pragma once

#include <c10/core/Event.h>

#include "core/base/clock.h"
#include "core/engine/training/optimizer.h"
#include "core/engine/training/update.h"
#include "core/experiment/steps/events.h"

namespace outspan {

// The model with the heads that the method trains. Says where a head that it lacked came from.
Model model_for_training(const std::string& name, const TrainSettings& settings, const Reporter& reporter);

// Weights on a device, and what updates them. It touches no file, so the benchmark times what the trainer runs.
struct Learner {
  // Takes the model's weights to the device. The model, the settings and the reporter must outlive it.
  Learner(Model& model, const std::vector<Dataset>& data, const TrainSettings& settings, const Device& device,
          const Reporter& reporter, const std::vector<Predictions>& lessons = {}, Spacing spacing = Spacing::kept);

  // Starts `update`, counted from 0, and gives the event of the update that has ended. On a GPU that is the one
  // before, so that the next batch is prepared and queued while the device works. Throws Diverged.
  std::optional<Updated> learn(std::int64_t update);

  // Waits for the update that is under way, if one is. Throws Diverged.
  std::optional<Updated> finish();

  Model& model;
  const TrainSettings& settings;
  const Reporter& reporter;
  Network network;
  AdamW optimizer;
  Examples examples;
  std::int64_t tokens = 0;  // learnt from so far
  bool runs_ahead;

 private:
  // An update that the device may not have ended. Its tensors are on the CPU, and hold values once it has.
  struct Queued {
    Updated event;
    std::int64_t tokens = 0;
    Losses losses;
    at::Tensor skipped, loss_scale;
    std::optional<c10::Event> begun, ended;
    Stopwatch watch;
  };

  Examples examples_of(const std::vector<Dataset>& data, const std::vector<Predictions>& lessons, Spacing spacing);
  Queued queue(std::int64_t update);

  std::optional<LossScaler> scaler_;
  std::optional<Queued> queued_;
};

}  // namespace outspan
