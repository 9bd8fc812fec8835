#pragma once

#include "core/base/reporter.h"
#include "core/experiment/plan/plan.h"

// Readies a plan's folders for an executor, whatever has happened to them since it last ran.

namespace outspan {

// Checks a finished step byte for byte, and empties it if it is damaged, so that it runs again.
void reopen_if_damaged(const Path& steps, const PlannedStep& step, const Reporter& reporter);

// The same for every step.
void reopen_damaged_steps(const Plan& plan, const Path& steps, const Reporter& reporter);

// Removes the half-written files that killed processes left below a folder, unless a live one holds a lock in it.
// Nothing may be staging a plan meanwhile.
void remove_partial_files(const Path& folder);

}  // namespace outspan
