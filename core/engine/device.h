#pragma once

#include <c10/core/Device.h>
#include <c10/core/ScalarType.h>

#include <cstdint>
#include <string>

namespace outspan {

struct Device {
  at::Device place = at::kCPU;
  at::ScalarType precision = at::kFloat;  // of the matrix products; weights and sums stay in fp32
  bool forced = false;                    // the user chose the precision, so it holds for every model
};

int count_gpus();

// `name` is auto, cpu, cuda or cuda:N. The precision is the hardware's fastest, unless OUTSPAN_PRECISION names one.
// Throws InputError for a device that is not there.
Device choose_device(const std::string& name);

// The device as it runs an encoder of this width: narrow products gain nothing from 16 bits.
Device for_width(Device device, std::int64_t width);

// "CPU, 2 threads, bf16".
std::string describe(const Device& device);

// Bytes that this process holds on the device.
std::int64_t memory_in_use(const Device& device);

}  // namespace outspan
