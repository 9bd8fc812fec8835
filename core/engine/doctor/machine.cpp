#include <torch/version.h>

#include "core/base/install.h"
#include "core/engine/cuda/runtime.h"
#include "core/engine/doctor/doctor.h"
#include "core/engine/doctor/specimen.h"
#include "core/engine/memory.h"
#include "core/engine/network.h"
#include "core/model/hub/hub.h"

namespace outspan {
namespace {

std::string driver_text(const CudaFacts& facts) {
  if (!facts.driver_release && facts.driver == 0) return "no NVIDIA driver";
  std::string text = "NVIDIA";
  if (facts.driver_release > 0) text += strf(" {}", *facts.driver_release);
  if (facts.driver > 0) text += ", for CUDA up to " + cuda_version_text(facts.driver);
  return text;
}

std::string card_text(const Card& card) {
  return strf("{}, compute capability {:.1f}, {}, {}", card.name, card.capability / 10.0,
              card.tensor_cores ? "tensor cores" : "no tensor cores", size_text(static_cast<double>(card.total_bytes)));
}

ModelFit fit_of(const std::string& model, std::int64_t free_bytes) {
  const std::optional<Path> folder = local_model_folder(model, ModelFiles::tokenizer);
  if (!folder) return {model, {}, strf("Whether {} fits is not known until it is on this machine.", model)};
  Footprint footprint;
  try {
    footprint = footprint_of(read_config(*folder / "config.json"));
  } catch (const Error& error) {
    return {model, {}, error.what()};
  }
  const std::int64_t needed = footprint.training(WindowShape{}.max_length);
  const std::string size = size_text(static_cast<double>(needed));
  if (needed <= free_bytes) return {model, true, strf("{} fits: training needs about {}.", model, size)};
  const char* const rest = footprint.predicting() <= free_bytes ? "It can still answer questions."
                                                                : "It is too large even to answer questions.";
  return {model, false, strf("{} does not fit: training needs about {}. {}", model, size, rest)};
}

}  // namespace

MachineReport look_at_machine(const std::string& device_name, const Names& models) {
  card_number(device_name);
  const CudaFacts facts = cuda_facts();
  const std::string cuda = facts.build > 0 ? "with CUDA " + cuda_version_text(facts.build) : "without CUDA";
  MachineReport report{strf("Outspan {}, LibTorch {}, {}", version(), TORCH_VERSION, cuda), driver_text(facts)};
  for (const Card& card : facts.cards) report.cards.push_back(card_text(card));

  Device device;
  try {
    device = choose_device(device_name, facts, try_card);
  } catch (const InputError& error) {
    report.failure = error.what();
    return report;
  }
  report.device = device.place.str();
  report.precision = precision_name(device.precision);
  report.description = describe(device);
  report.why_cpu = device.why_cpu;
  report.fell_back = device.fell_back;
  report.free_bytes = device.card ? device.card->free_bytes : free_system_memory();
  report.tactics = Network(Specimen::config_of(Specimen::distilbert), device).tactics_text();
  for (const std::string& model : models) report.models.push_back(fit_of(model, report.free_bytes));
  return report;
}

}  // namespace outspan
