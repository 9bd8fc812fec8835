#pragma once

#include <c10/core/Device.h>
#include <c10/core/ScalarType.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "core/engine/cuda/card.h"
#include "core/experiment/settings.h"

namespace outspan {

struct Device {
  at::Device place = at::kCPU;
  at::ScalarType precision = at::kFloat;  // of the matrix products; weights and sums stay in fp32
  bool forced = false;                    // the user chose the precision, so it holds for every model
  std::optional<Card> card;
  std::string why_cpu;     // a sentence for the user, if `auto` chose it
  bool fell_back = false;  // to the CPU, although the build or the machine is made for a GPU
};

// `name` is auto, cpu, cuda or cuda:N. A card is taken only after a small kernel has run on it. The precision is the
// hardware's fastest, unless OUTSPAN_PRECISION names one. Throws InputError, with the reason, for a card that is
// unusable.
Device choose_device(const std::string& name);

// The same on a machine with these facts, where `try_card` stands for the function of that name.
Device choose_device(const std::string& name, const CudaFacts& facts, const std::function<std::int64_t(int)>& try_card);

// Throws InputError unless `name` is auto, cpu, cuda or cuda:N, and gives the N.
std::optional<int> card_number(const std::string& name);

// The device as it runs an encoder of this width: narrow products gain nothing from 16 bits.
Device for_width(Device device, std::int64_t width);

// Whether prediction with this setting runs in int8, which only the CPU does.
bool predicts_in_int8(const Device& device, Quantize quantize);

// "fp32", "bf16" or "fp16".
std::string precision_name(at::ScalarType precision);

// "CPU, 2 threads, bf16" or "CUDA device 0 (Tesla T4), fp16". `quantize` is given for prediction.
std::string describe(const Device& device, Quantize quantize = Quantize::none);

}  // namespace outspan
