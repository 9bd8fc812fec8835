#include "core/engine/kernels/cpu_attention.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/head_attention.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Calls `work` for every head of every sequence, on all threads. `first` is the sequence's first row.
void for_each_head(const at::Tensor& qkv, const std::vector<std::int64_t>& lengths, const Dropout& dropout,
                   const std::function<void(const Head&, std::int64_t first, std::int64_t head)>& work) {
  const std::int64_t heads = qkv.size(2);
  std::vector<std::int64_t> rows_before{0};
  std::vector<std::int64_t> scores_before{0};
  for (const std::int64_t length : lengths) {
    rows_before.push_back(rows_before.back() + length);
    scores_before.push_back(scores_before.back() + heads * length * length);
  }
  run_tasks(std::ssize(lengths) * heads, [&](std::int64_t task) {
    const std::int64_t sequence = task / heads;
    const std::int64_t length = lengths[sequence];
    const std::int64_t first_score = scores_before[sequence] + task % heads * length * length;
    work({length, qkv.size(3), dropout, first_score}, rows_before[sequence], task % heads);
  });
}

// One head's columns of a contiguous [T, parts, heads, D] tensor, from row `first` on.
HeadRows rows_of(const at::Tensor& tensor, std::int64_t first, std::int64_t part, std::int64_t head) {
  const std::int64_t offset = first * tensor.stride(0) + part * tensor.stride(1) + head * tensor.stride(2);
  char* const data = static_cast<char*>(tensor.data_ptr()) + offset * tensor.element_size();
  return {{data, tensor.scalar_type() == at::kBFloat16}, tensor.stride(0)};
}

Qkv qkv_of(const at::Tensor& tensor, std::int64_t first, std::int64_t head) {
  return {rows_of(tensor, first, 0, head), rows_of(tensor, first, 1, head), rows_of(tensor, first, 2, head)};
}

struct CpuAttention : torch::autograd::Function<CpuAttention> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& qkv, const std::vector<std::int64_t>& lengths,
                            const Dropout& dropout) {
    context->save_for_backward({qkv});
    context->saved_data = {
        {"lengths", lengths}, {"rate", dropout.rate}, {"key", static_cast<std::int64_t>(dropout.key)}};
    const at::Tensor output = at::empty({qkv.size(0), 1, qkv.size(2), qkv.size(3)}, qkv.options());
    for_each_head(qkv, lengths, dropout, [&](const Head& head, std::int64_t first, std::int64_t index) {
      attend_head(head, qkv_of(qkv, first, index), rows_of(output, first, 0, index));
    });
    return output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const at::Tensor qkv = context->get_saved_variables()[0];
    auto& saved = context->saved_data;
    const Dropout dropout{saved["rate"].toDouble(), static_cast<std::uint64_t>(saved["key"].toInt())};
    const at::Tensor grad = grads[0].contiguous();
    const at::Tensor gradient = at::empty_like(qkv);
    for_each_head(qkv, saved["lengths"].toIntVector(), dropout, [&](const Head& head, auto first, auto index) {
      attend_head_backward(head, qkv_of(qkv, first, index), rows_of(grad, first, 0, index),
                           qkv_of(gradient, first, index));
    });
    return {gradient, {}, {}};
  }
};

}  // namespace

at::Tensor cpu_attention(const at::Tensor& qkv, const std::vector<std::int64_t>& lengths, const Dropout& dropout) {
  return CpuAttention::apply(qkv, lengths, dropout).flatten(1);
}

}  // namespace outspan
