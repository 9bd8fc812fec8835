#pragma once

#include <c10/core/Device.h>
#include <c10/core/ScalarType.h>

#include <cstdint>
#include <string>

namespace outspan {

struct Device {
  at::Device place = at::kCPU;
  at::ScalarType precision = at::kFloat;  // of the matrix products in training; weights stay in fp32
};

// `name` is auto, cpu, cuda or cuda:N. The precision is bf16 where the hardware has it, unless OUTSPAN_PRECISION says
// fp32. Throws InputError for a device that is not there.
Device choose_device(const std::string& name);

// "CPU, 2 threads, bf16".
std::string describe(const Device& device);

// Bytes that this process holds on the device.
std::int64_t memory_in_use(const Device& device);

}  // namespace outspan
