#pragma once

#include <functional>
#include <memory>

#include "core/engine/safetensors.h"

// All that needs CUDA's own headers.

namespace outspan {

// The major part of a card's compute capability: 7 for Volta and Turing, 8 for Ampere.
int cuda_generation(at::Device place);

// Records work as CUDA graphs, which start all their kernels in one call. The graphs share their memory.
class Recorder {
 public:
  // May use only tensors that outlive the recording, and must not wait for the device.
  using Work = std::function<NamedTensors()>;

  explicit Recorder(at::Device place);
  ~Recorder();

  // Gives a function that does the work again. What that returns holds until any recording is next replayed.
  // On the CPU there is nothing to record, so the function is the work itself.
  Work record(const Work& work);

  // Does the work once as record() would, so that libraries set up now what they cannot while it records.
  NamedTensors rehearse(const Work& work);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace outspan
