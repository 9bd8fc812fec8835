#include "core/engine/cuda/runtime.h"

#include <ATen/ATen.h>

#ifdef OUTSPAN_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>
#endif

namespace outspan {

#ifdef OUTSPAN_CUDA

int cuda_generation(at::Device place) {
  int major = 0;
  C10_CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, place.index()));
  return major;
}

struct Recorder::State {
  // The default stream cannot be recorded. cuBLAS keeps a workspace for each other one, so all recorders share one.
  explicit State(at::DeviceIndex card) : stream(stream_of(card)) {}
  static c10::cuda::CUDAStream stream_of(at::DeviceIndex card) {
    thread_local std::map<at::DeviceIndex, c10::cuda::CUDAStream> streams;
    return streams.try_emplace(card, c10::cuda::getStreamFromPool(false, card)).first->second;
  }

  // When CUDA refuses a recording, LibTorch leaves its allocators and its generator as if it were still recording.
  void end(const std::shared_ptr<at::cuda::CUDAGraph>& graph) const {
    try {
      graph->capture_end();
    } catch (const c10::Error&) {
      static auto* const refused = new std::vector<std::shared_ptr<at::cuda::CUDAGraph>>;
      refused->push_back(graph);  // the allocator of pinned memory goes on pointing at it
      at::Generator generator = at::globalContext().defaultGenerator(stream.device());
      generator.graphsafe_set_state(generator.clone());
      c10::cuda::CUDACachingAllocator::endAllocateToPool(stream.device_index(), pool);
      throw;
    }
  }

  c10::cuda::CUDAStream stream;
  c10::MempoolId_t pool = at::cuda::graph_pool_handle();
};

Recorder::Recorder(at::Device place) : state_(place.is_cuda() ? std::make_unique<State>(place.index()) : nullptr) {}

Recorder::Work Recorder::record(const Work& work) {
  if (!state_) return work;
  const c10::cuda::CUDAStreamGuard on_own_stream(state_->stream);
  c10::cuda::device_synchronize();  // a replay under way reads the generator's state, which recording resets
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  graph->capture_begin(state_->pool, cudaStreamCaptureModeThreadLocal);
  NamedTensors results;
  try {
    results = work();
  } catch (...) {
    state_->end(graph);
    throw;
  }
  state_->end(graph);
  // Views that own nothing let the next graph reuse this memory, which the pool keeps while a graph lives.
  for (auto& [name, result] : results) {
    result = at::from_blob(result.data_ptr(), result.sizes(), result.strides(), result.options());
  }
  return [graph, results] {
    graph->replay();
    return results;
  };
}

NamedTensors Recorder::rehearse(const Work& work) {
  if (!state_) return work();
  const c10::cuda::CUDAStreamGuard on_own_stream(state_->stream);
  c10::cuda::device_synchronize();
  NamedTensors results = work();
  c10::cuda::device_synchronize();
  c10::cuda::CUDACachingAllocator::emptyCache();  // no other stream could use what this one has freed
  return results;
}

#else

int cuda_generation(at::Device) {
  return 0;
}

struct Recorder::State {};

Recorder::Recorder(at::Device) {}

Recorder::Work Recorder::record(const Work& work) {
  return work;
}

NamedTensors Recorder::rehearse(const Work& work) {
  return work();
}

#endif

Recorder::~Recorder() = default;

}  // namespace outspan
