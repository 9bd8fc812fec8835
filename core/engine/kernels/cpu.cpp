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

void run_ranges(std::int64_t count, std::int64_t size, const std::function<void(std::int64_t, std::int64_t)>& work) {
  run_tasks((count + size - 1) / size,
            [&](std::int64_t task) { work(task * size, std::min(count, (task + 1) * size)); });
}

void run_blocks(std::int64_t blocks, std::int64_t count,
                const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& work) {
  const std::int64_t threads = threads_at_hand();
  const std::int64_t sharing = threads == 1 ? 1 : 3 * std::max<std::int64_t>(2, threads / blocks);
  std::vector<std::int64_t> edges{0};
  while (edges.back() < count) edges.push_back(edges.back() + (count - edges.back() + sharing - 1) / sharing);
  std::vector<std::atomic<std::size_t>> taken(blocks);
  const auto take_ranges = [&](std::int64_t block) {
    for (std::size_t end = ++taken[block]; end < edges.size(); end = ++taken[block])
      work(block, edges[end - 1], edges[end]);
  };
  run_tasks(blocks + threads - 1, [&](std::int64_t task) {
    if (task < blocks) return take_ranges(task);
    for (std::int64_t other = 0; other < blocks; ++other) take_ranges((task + other) % blocks);
  });
}

std::int64_t threads_at_hand() {
  return at::in_parallel_region() ? 1 : at::get_num_threads();
}

Numbers numbers_of(const at::Tensor& tensor) {
  return tensor.defined() ? Numbers{tensor.data_ptr(), tensor.scalar_type() == at::kBFloat16} : Numbers{};
}

}  // namespace outspan
