#pragma once

#include <functional>
#include <string>

#include "core/experiment/engine.h"
#include "core/experiment/plan/plan.h"

namespace outspan {

// Writes each step's step.json and copies the data files in, so that the plan runs whatever becomes of the originals.
void stage_plan(const Plan& plan, const Path& steps, const Reporter& reporter);

// Runs one staged step unless it is done, waiting if another process has it. Its inputs must be done.
void run_step(const Path& steps, const StepId& id, Engine& engine, const Reporter& reporter);

// Runs every unfinished step of a staged plan. Several processes may do so at once, and each takes different steps.
// After a failure it runs what does not depend on the failed step, then throws the first error.
void run_plan(const Plan& plan, const Path& steps, Engine& engine, const Reporter& reporter);

}  // namespace outspan
