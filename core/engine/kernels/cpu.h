#pragma once

#include <cstdint>
#include <functional>

// Compiles a function once for each level of x86 vector instructions; the loader picks the best that the CPU has.
#define OUTSPAN_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]

namespace outspan {

// Calls task(0) to task(count - 1) on LibTorch's threads.
void run_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task);

}  // namespace outspan
