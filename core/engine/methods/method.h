#pragma once

#include "core/engine/network.h"
#include "core/engine/training/examples.h"

namespace outspan {

// One batch or episode of an update, and all that a method needs to learn from it.
struct Draw {
  const Network& network;
  const Weights& weights;
  const Tokenizer& tokenizer;
  const TrainSettings& settings;
  std::int64_t index = 0;  // counts the run's draws from 0; with the seed, it decides all of a method's randomness
  Pass pass;
  double share = 1;  // of the update
  Batch batch;       // or
  Episode episode;   // as the method's Feed asks
};

// A method adds the draw's share of the update's gradient to `gradient`, and gives the losses to log. It keeps no
// state, since a checkpoint holds none of its own. The trainer does the rest.
using MethodGradient = Losses(const Draw& draw, Weights& gradient);

}  // namespace outspan
