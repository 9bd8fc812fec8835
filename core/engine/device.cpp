#include "core/engine/device.h"

#include <ATen/ATen.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <unistd.h>

#include <charconv>
#include <fstream>

#include "core/base/error.h"
#include "core/data/download/environment.h"

namespace outspan {
namespace {

// By default glibc gives each large block back to the kernel, and the next tensor pays a page fault for every 4 kB.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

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

bool has_fast_bf16(at::Device place) {
  if (place.is_cpu()) return at::hasMKLDNN() && __builtin_cpu_supports("avx512bf16");
  // Flash attention needs the same cards as bf16 does (Ampere on), and trying it needs no CUDA header.
  try {
    const at::Tensor x = at::zeros({1, 8, 1, 64}, at::device(place).dtype(at::kBFloat16));
    at::_flash_attention_forward(x, x, x, std::nullopt, std::nullopt, 8, 8, 0, false, false);
    return true;
  } catch (const c10::Error&) {
    return false;
  }
}

}  // namespace

int count_gpus() {
  return at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0;
}

Device choose_device(const std::string& name) {
  keep_freed_memory();
  const at::Device place = find_place(name);
  const std::string wanted = environment("OUTSPAN_PRECISION").value_or("auto");
  if (wanted == "auto") return {place, has_fast_bf16(place) ? at::kBFloat16 : at::kFloat};
  if (wanted != "fp32" && wanted != "bf16") {
    throw InputError(strf("OUTSPAN_PRECISION is '{}'; set it to auto, fp32 or bf16.", wanted));
  }
  return {place, wanted == "bf16" ? at::kBFloat16 : at::kFloat, true};
}

Device for_width(Device device, std::int64_t width) {
  if (!device.forced && width < 256) device.precision = at::kFloat;
  return device;
}

std::string describe(const Device& device) {
  const char* const precision = device.precision == at::kBFloat16 ? "bf16" : "fp32";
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
