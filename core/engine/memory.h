#pragma once

#include <c10/core/Device.h>

#include <cstdint>
#include <functional>

namespace outspan {

// Makes the process keep the memory of freed CPU tensors for the next ones. By default glibc gives each large block
// back to the kernel, and the next tensor pays a page fault for every 4 kB.
void keep_freed_memory();

// Bytes that this process holds on the device.
std::int64_t memory_in_use(at::Device place);

// Bytes that the system could give to a program without swapping.
std::int64_t free_system_memory();

// The most bytes that `work` adds, at any moment, to the tensors on the device.
std::int64_t peak_memory_of(at::Device place, const std::function<void()>& work);

// While it lives, the device is full once it holds `room` bytes more than it does now.
class MemoryLimit {
 public:
  MemoryLimit(at::Device place, std::int64_t room);
  MemoryLimit(const MemoryLimit&) = delete;
  ~MemoryLimit();

 private:
  at::Device place_;
};

}  // namespace outspan
