#include "core/engine/kernels/cpu.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>

#include <atomic>

namespace outspan {

// at::parallel_for is a template that runs serially unless its caller is built with LibTorch's own OpenMP runtime.
// A TensorIterator's loop is compiled into LibTorch, so one over a slot for each thread borrows its threads.
void run_tasks(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  at::Tensor slots = at::empty({at::get_num_threads()}, at::kByte);
  std::atomic<std::int64_t> next = 0;
  const auto work = [&](char**, const std::int64_t*, std::int64_t, std::int64_t) {
    for (std::int64_t index = next++; index < count; index = next++) task(index);
  };
  at::TensorIterator::nullary_op(slots).for_each(work, /*grain_size=*/1);
}

}  // namespace outspan
