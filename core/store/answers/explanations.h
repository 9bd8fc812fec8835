#pragma once

#include "core/analysis/explanation.h"
#include "core/experiment/plan/plan.h"
#include "core/experiment/query.h"
#include "core/store/workspace.h"

namespace outspan {

// Explanations that a workspace keeps, since each takes seconds to make. `answers` is the predict step whose model
// they explain. They can always be made again, so one that is damaged counts as absent.

std::optional<Explanation> kept_explanation(const Workspace& workspace, const StepId& answers, const Query& query,
                                            const ExplainTarget& target);

// Does nothing in a read-only workspace.
void keep_explanation(const Workspace& workspace, const StepId& answers, const Query& query,
                      const Explanation& explanation);

}  // namespace outspan
