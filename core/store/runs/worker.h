#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/experiment/engine.h"
#include "core/store/runs/runs.h"

// Carries out runs. A stop that is asked of a run interrupts the whole process, so a process works on one at a time.

namespace outspan {

// What a worker needs from core/engine, which this layer does not link.
struct Engines {
  std::function<Names(const std::string& choice)> devices;  // several if the choice covers several GPUs
  std::function<std::unique_ptr<Engine>(const std::string& device)> make;
};

// Carries out a run now, helping whoever is at it already. Throws what made it fail, or Interrupted.
void carry_out(const Workspace& workspace, RunId run, const Placement& placement, const Engines& engines,
               const Reporter& reporter);

// Carries out the queue's runs for one executor in order, until none is left. A run's failure is recorded, not thrown.
// It returns at once if this machine has such a worker already. `device`, unless empty, replaces the runs' own.
// Slurm's runs do not wait for each other, so a worker for Slurm takes only one.
void drain_queue(const Workspace& workspace, Executor executor, const std::string& device, const Engines& engines,
                 const Reporter& reporter);

// Takes steps of a run for as long as another process leads it.
void assist(const Workspace& workspace, RunId run, Engine& engine, const Reporter& reporter);

}  // namespace outspan
