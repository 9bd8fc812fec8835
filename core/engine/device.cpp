#include "core/engine/device.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <charconv>

#include "core/base/error.h"
#include "core/engine/cuda/runtime.h"
#include "core/engine/kernels/cpu.h"
#include "core/engine/memory.h"
#include "core/engine/out_of_memory.h"
#include "core/experiment/fallback.h"
#include "core/model/hub/environment.h"

namespace outspan {
namespace {

constexpr std::array<std::pair<std::string_view, at::ScalarType>, 3> precisions{
    {{"fp32", at::kFloat}, {"bf16", at::kBFloat16}, {"fp16", at::kHalf}}};

std::optional<at::ScalarType> forced_precision() {
  const std::string wanted = environment("OUTSPAN_PRECISION").value_or("auto");
  if (wanted == "auto") return std::nullopt;
  for (const auto& [known, precision] : precisions) {
    if (wanted == known) return precision;
  }
  throw InputError(strf("OUTSPAN_PRECISION is '{}'; set it to auto, fp32, bf16 or fp16.", wanted));
}

std::string why_card_fails(int index, const Card& card, const CudaFacts& facts, const std::exception& error) {
  const std::string subject = strf("cuda:{} ({})", index, card.name);
  const std::string message = first_line_of(error);
  if (is_out_of_memory(error)) return subject + " has no memory left; close the programs that use it";
  if (message.find("no kernel image") != std::string::npos) {
    return strf(
        "{} has compute capability {:.1f}, for which this LibTorch, built with CUDA {}, has no kernels; build "
        "against one that has",
        subject, card.capability / 10.0, cuda_version_text(facts.build));
  }
  return strf("{} fails a small test ({}); see whether nvidia-smi reports a fault", subject, message);
}

// The first of the wanted cards that works. If none does, `reasons` says why.
std::optional<Device> first_working_card(std::optional<int> wanted, const CudaFacts& facts,
                                         const std::function<std::int64_t(int)>& try_card, Names& reasons) {
  const int count = static_cast<int>(facts.cards.size());
  if (count == 0) {
    reasons.push_back(why_no_card(facts));
  } else if (wanted >= count) {
    throw InputError(strf("There is no cuda:{}; the last CUDA device is cuda:{}.", *wanted, count - 1));
  }
  for (int index = 0; index < count; ++index) {
    if (wanted && index != *wanted) continue;
    Card card = facts.cards[index];
    try {
      card.free_bytes = try_card(index);
      return Device{{at::kCUDA, static_cast<at::DeviceIndex>(index)}, tactics_for(card, {}).precision, false, card};
    } catch (const std::exception& error) {
      reasons.push_back(why_card_fails(index, card, facts, error));
    }
  }
  return std::nullopt;
}

Device fastest_device(const std::string& name, const CudaFacts& facts,
                      const std::function<std::int64_t(int)>& try_card) {
  const Instructions& has = instructions();
  const bool halves_are_twice_as_fast = has.avx512_bf16 || has.avx512_vnni || has.avx_vnni || has.separate_adders;
  Device cpu{at::kCPU, halves_are_twice_as_fast ? at::kBFloat16 : at::kFloat};
  if (name == "cpu") return cpu;
  Names reasons;
  if (const auto device = first_working_card(card_number(name), facts, try_card, reasons)) {
    at::globalContext().setSDPUseCuDNN(false);     // it would compile a plan for every new shape
    at::globalContext().setAllowTF32CuDNN(false);  // it would round an fp32 convolution's inputs to ten bits
    return *device;
  }
  const std::string reason = join(reasons, "and");
  if (name != "auto") throw InputError(strf("No CUDA device can be used: {}.", reason));
  cpu.why_cpu = strf("The CPU is used, because {}.", reason);
  // The CPU build on a machine without a driver is where it was meant to be.
  cpu.fell_back = facts.build > 0 || facts.driver_release;
  return cpu;
}

}  // namespace

std::optional<int> card_number(const std::string& name) {
  if (name == "auto" || name == "cpu" || name == "cuda") return std::nullopt;
  constexpr std::string_view prefix = "cuda:";
  std::uint16_t index = 0;
  const char* const end = name.data() + name.size();
  if (name.starts_with(prefix) &&
      std::from_chars(name.data() + prefix.size(), end, index) == std::from_chars_result{end, std::errc{}}) {
    return index;
  }
  throw InputError(strf("'{}' is not a device; use auto, cpu, cuda or cuda:N.", name));
}

Device choose_device(const std::string& name) {
  // Asking for the facts starts the driver, which takes a second that the CPU need not wait.
  return choose_device(name, name == "cpu" ? CudaFacts{} : cuda_facts(), try_card);
}

Device choose_device(const std::string& name, const CudaFacts& facts,
                     const std::function<std::int64_t(int)>& try_card) {
  keep_freed_memory();
  const std::optional<at::ScalarType> forced = forced_precision();
  Device device = fastest_device(name, facts, try_card);
  device.precision = forced.value_or(device.precision);
  device.forced = forced.has_value();
  return device;
}

Device for_width(Device device, std::int64_t width) {
  if (!device.forced && width < 256) device.precision = at::kFloat;
  return device;
}

bool predicts_in_int8(const Device& device, Quantize quantize) {
  return quantize == Quantize::int8 && device.place.is_cpu();
}

std::string precision_name(at::ScalarType precision) {
  return std::string(std::ranges::find(precisions, precision, [](const auto& named) { return named.second; })->first);
}

std::string describe(const Device& device, Quantize quantize) {
  const std::string precision = predicts_in_int8(device, quantize) ? "int8" : precision_name(device.precision);
  if (device.card) return strf("CUDA device {} ({}), {}", int{device.place.index()}, device.card->name, precision);
  const int threads = at::get_num_threads();
  return strf("CPU, {} thread{}, {}{}", threads, threads == 1 ? "" : "s", precision,
              device.fell_back ? fallback_mark : "");
}

}  // namespace outspan
