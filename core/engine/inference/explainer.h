#pragma once

#include "core/analysis/explanation.h"
#include "core/engine/network.h"
#include "core/experiment/query.h"

namespace outspan {

// Integrated gradients (Sundararajan et al., 2017), from a window of [MASK]s to the window that holds the answer. A
// word's weight is its share of the answer's log-probability there or, with `over`, of the answer's lead in logits.
// Words outside that window weigh 0. Throws InputError for a span that no window holds.
Explanation explain_answer(Network& network, const Model& model, const Query& query, Span answer,
                           std::optional<Span> over, const Reporter& reporter);

}  // namespace outspan
