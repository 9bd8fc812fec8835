#include "core/engine/device.h"

#include <ATen/ATen.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/Parallel.h>
#include <unistd.h>

#include <charconv>
#include <fstream>

#include "core/base/error.h"
#include "core/engine/cuda/runtime.h"
#include "core/engine/memory.h"
#include "core/model/hub/environment.h"

namespace outspan {
namespace {

at::Device find_place(const std::string& name) {
  if (name == "cpu") return at::kCPU;
  const int cards = count_gpus();
  if (name == "auto") return cards > 0 ? at::Device(at::kCUDA, 0) : at::Device(at::kCPU);

  unsigned index = 0;
  const char* const end = name.data() + name.size();
  const bool numbered = name.starts_with("cuda:") &&
                        std::from_chars(name.data() + 5, end, index) == std::from_chars_result{end, std::errc{}};
  if (name != "cuda" && !numbered) throw InputError(strf("'{}' is not a device; use auto, cpu, cuda or cuda:N.", name));
  if (cards == 0) {
    throw InputError(
        "No CUDA device can be used; choose the cpu device, or check the NVIDIA driver and build with "
        "OUTSPAN_TORCH=cuda.");
  }
  if (index >= static_cast<unsigned>(cards)) {
    throw InputError(strf("There is no {}; the last CUDA device is cuda:{}.", name, cards - 1));
  }
  return {at::kCUDA, static_cast<at::DeviceIndex>(index)};
}

at::ScalarType fastest_precision(at::Device place) {
  if (place.is_cpu()) return at::hasMKLDNN() && __builtin_cpu_supports("avx512bf16") ? at::kBFloat16 : at::kFloat;
  const int generation = cuda_generation(place);
  return generation >= 8 ? at::kBFloat16 : generation == 7 ? at::kHalf : at::kFloat;
}

constexpr std::array<std::pair<std::string_view, at::ScalarType>, 3> precisions{
    {{"fp32", at::kFloat}, {"bf16", at::kBFloat16}, {"fp16", at::kHalf}}};

}  // namespace

int count_gpus() {
  return at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0;
}

Device choose_device(const std::string& name) {
  keep_freed_memory();
  const at::Device place = find_place(name);
  const std::string wanted = environment("OUTSPAN_PRECISION").value_or("auto");
  if (place.is_cuda()) at::globalContext().setSDPUseCuDNN(false);  // it would compile a plan for every new shape
  if (wanted == "auto") return {place, fastest_precision(place)};
  for (const auto& [known, precision] : precisions) {
    if (wanted == known) return {place, precision, true};
  }
  throw InputError(strf("OUTSPAN_PRECISION is '{}'; set it to auto, fp32, bf16 or fp16.", wanted));
}

Device for_width(Device device, std::int64_t width) {
  if (!device.forced && width < 256) device.precision = at::kFloat;
  return device;
}

std::string describe(const Device& device) {
  const std::string_view precision =
      std::ranges::find(precisions, device.precision, [](const auto& named) { return named.second; })->first;
  if (device.place.is_cuda()) return strf("CUDA device {}, {}", int{device.place.index()}, precision);
  const int threads = at::get_num_threads();
  return strf("CPU, {} thread{}, {}", threads, threads == 1 ? "" : "s", precision);
}

std::int64_t memory_in_use(const Device& device) {
  if (device.place.is_cuda()) return at::accelerator::getDeviceStats(device.place.index()).reserved_bytes[0].current;
  std::int64_t mapped = 0;
  std::int64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace outspan
