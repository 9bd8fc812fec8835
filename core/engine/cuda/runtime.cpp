#include "core/engine/cuda/runtime.h"

#include <ATen/ATen.h>

#include <cstdlib>
#include <fstream>

#include "core/base/error.h"
#include "core/engine/cuda/capture.h"

#ifdef OUTSPAN_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/core/AutogradState.h>
#include <c10/cuda/CUDAGuard.h>
#endif

namespace outspan {
namespace {

CudaFacts facts_of_the_system() {
  std::error_code unreadable;
  CudaFacts facts;
  if (std::string report; std::getline(std::ifstream("/proc/driver/nvidia/version"), report)) {
    facts.driver_release = driver_release_in(report);
  } else if (fs::exists("/usr/lib/wsl/lib/libcuda.so.1", unreadable)) {
    facts.driver_release = 0;
  }
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) facts.visible = visible;
  return facts;
}

}  // namespace

#ifdef OUTSPAN_CUDA

CudaFacts cuda_facts() {
  CudaFacts facts = facts_of_the_system();
  facts.build = CUDART_VERSION;
  cudaDriverGetVersion(&facts.driver);
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  for (int index = 0; status == cudaSuccess && index < count; ++index) {
    cudaDeviceProp card{};
    status = cudaGetDeviceProperties(&card, index);
    const int capability = 10 * card.major + card.minor;
    facts.cards.push_back({card.name, capability, has_tensor_cores(capability, card.name),
                           static_cast<std::int64_t>(card.totalGlobalMem)});
  }
  if (status != cudaSuccess) {
    facts.cards.clear();
    facts.error = cudaGetErrorString(status);
    cudaGetLastError();  // or the next call would report it
  }
  return facts;
}

std::int64_t try_card(int index) {
  const at::Device place(at::kCUDA, static_cast<at::DeviceIndex>(index));
  c10::cuda::set_device(place.index());
  // Backward passes stay on this thread. LibTorch's own has no CUDA context at first, and prints a warning about it.
  c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  // The filling and the sum are LibTorch's kernels, and the product is cuBLAS's.
  const at::Tensor ones = at::ones({8, 8}, at::device(place));
  if (at::mm(ones, ones).sum().item<float>() != 512) throw Error("a small product comes out wrong");
  std::size_t free = 0;
  std::size_t total = 0;
  C10_CUDA_CHECK(cudaMemGetInfo(&free, &total));
  // An earlier engine of this process may have left blocks, which the next one can use.
  const auto held = c10::cuda::CUDACachingAllocator::getDeviceStats(place.index());
  return static_cast<std::int64_t>(free) + held.reserved_bytes[0].current - held.allocated_bytes[0].current;
}

void release_cached_blocks() {
  if (c10::cuda::CUDACachingAllocator::get()->initialized()) c10::cuda::CUDACachingAllocator::emptyCache();
}

void limit_card_memory(at::Device place, std::optional<std::int64_t> bytes) {
  const auto total = static_cast<double>(cuda_facts().cards.at(place.index()).total_bytes);
  const double share = bytes ? std::min(1.0, static_cast<double>(*bytes) / total) : 1.0;
  c10::cuda::CUDACachingAllocator::setMemoryFraction(share, place.index());
}

struct Recorder::State {
  // The default stream cannot be recorded. cuBLAS keeps a workspace for each other one, so all recorders share one.
  explicit State(at::DeviceIndex card) : stream(stream_of(card)) {}
  static c10::cuda::CUDAStream stream_of(at::DeviceIndex card) {
    thread_local std::map<at::DeviceIndex, c10::cuda::CUDAStream> streams;
    return streams.try_emplace(card, c10::cuda::getStreamFromPool(false, card)).first->second;
  }

  // When CUDA refuses a recording, LibTorch leaves its generator and its allocators as if it were still recording.
  void abandon(const std::shared_ptr<at::cuda::CUDAGraph>& graph) const {
    static auto* const refused = new std::vector<std::shared_ptr<at::cuda::CUDAGraph>>;
    refused->push_back(graph);  // the allocator of pinned memory goes on pointing at it
    at::Generator generator = at::globalContext().defaultGenerator(stream.device());
    generator.graphsafe_set_state(generator.clone());
    // Last, since it throws in the releases of LibTorch that have done this much themselves.
    c10::cuda::CUDACachingAllocator::endAllocateToPool(stream.device_index(), pool);
  }

  c10::cuda::CUDAStream stream;
  c10::MempoolId_t pool = at::cuda::graph_pool_handle();
};

Recorder::Recorder(at::Device place) : state_(place.is_cuda() ? std::make_unique<State>(place.index()) : nullptr) {}

Recorder::Work Recorder::record(const Work& work) {
  if (!state_) return work;
  const c10::cuda::CUDAStreamGuard on_own_stream(state_->stream);
  c10::cuda::device_synchronize();  // a replay under way reads the generator's state, which recording resets
  // Without keep_graph, capture_end() would instantiate too, and a failure of that would pass for an open capture.
  const auto graph = std::make_shared<at::cuda::CUDAGraph>(/*keep_graph=*/true);
  NamedTensors results;
  capture({.begin = [&] { graph->capture_begin(state_->pool, cudaStreamCaptureModeThreadLocal); },
           .end = [&] { graph->capture_end(); },
           .abandon = [&] { state_->abandon(graph); },
           .instantiate = [&] { graph->instantiate(); }},
          [&] { results = work(); });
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

CudaFacts cuda_facts() {
  return facts_of_the_system();
}

std::int64_t try_card(int) {
  throw Error("this build has no CUDA");
}

void release_cached_blocks() {}

void limit_card_memory(at::Device, std::optional<std::int64_t>) {}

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
