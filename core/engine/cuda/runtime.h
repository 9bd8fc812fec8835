#pragma once

#include <functional>
#include <memory>

#include "core/engine/cuda/card.h"
#include "core/engine/safetensors.h"

// All that needs CUDA's own headers.

namespace outspan {

// Makes no context on any card.
CudaFacts cuda_facts();

// Makes the card the current one, runs a small product on it, and gives its free bytes. Throws if it cannot.
std::int64_t try_card(int index);

// Gives the blocks that LibTorch has kept back to the driver, from which cuBLAS and the graphs take their memory.
void release_cached_blocks();

// LibTorch's allocator refuses to hold more than this on the card. Without a number, the limit is lifted.
void limit_card_memory(at::Device place, std::optional<std::int64_t> bytes);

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
