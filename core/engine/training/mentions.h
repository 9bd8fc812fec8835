#pragma once

#include "core/engine/network.h"

namespace outspan {

// Where a passage holds a question's answers more than once, makes the mention that the model scores highest the one
// that is trained on. Labels that were placed by searching often mark a mention that says nothing about the question.
// This is one step of hard EM (Min et al., 2019). The model's weights are on the network's device.
void choose_mentions(Dataset& dataset, Network& network, const Model& model, WindowShape shape,
                     const Reporter& reporter);

}  // namespace outspan
