#include "core/engine/kernels/cpu_attention.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/head_attention.h"

namespace outspan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Which head of which sequence a task is.
struct Task {
  std::int64_t sequence;
  std::int64_t first_row;
  std::int64_t head;
};

// Calls `work` for every head of every sequence, on all threads.
void for_each_head(const at::Tensor& qkv, const std::vector<std::int64_t>& lengths, const Dropout& dropout,
                   const AttentionForm& form, const std::function<void(const Head&, const Task&)>& work) {
  const std::int64_t heads = qkv.size(2);
  const std::int64_t band = 2 * form.reach + 1;
  const at::Tensor& rows = form.distance_rows;
  const std::int64_t* const distance_rows = rows.defined() ? rows.data_ptr<std::int64_t>() + rows.size(0) / 2 : nullptr;
  const bool in_bf16 = qkv.scalar_type() == at::kBFloat16 && instructions().avx512_bf16;
  const Arithmetic* const arithmetic = plain_arithmetic(in_bf16 ? Element::bf16 : Element::fp32);
  std::vector<std::int64_t> rows_before{0};
  std::vector<std::int64_t> scores_before{0};
  for (const std::int64_t length : lengths) {
    rows_before.push_back(rows_before.back() + length);
    scores_before.push_back(scores_before.back() + heads * length * length);
  }
  run_tasks(std::ssize(lengths) * heads, [&](std::int64_t index) {
    const Task task{index / heads, rows_before[index / heads], index % heads};
    const std::int64_t length = lengths[task.sequence];
    // As in the plain forms: by [head, key, query], or for local attention by [token, head, place in the band].
    const ShareNumbers numbers =
        form.reach == 0 ? ShareNumbers{scores_before[task.sequence] + task.head * length * length, length, 1}
                        : ShareNumbers{(task.first_row * heads + task.head) * band + form.reach, 1, heads * band - 1};
    work({length, qkv.size(3), dropout, numbers, form.reach, form.terms, distance_rows, arithmetic}, task);
  });
}

// One head's columns of a contiguous [T, parts, heads, D] tensor, from row `first` on.
HeadRows rows_of(const at::Tensor& tensor, std::int64_t first, std::int64_t part, std::int64_t head) {
  const std::int64_t offset = first * tensor.stride(0) + part * tensor.stride(1) + head * tensor.stride(2);
  return {numbers_of(tensor).from(offset), tensor.stride(0)};
}

// `distances` may be undefined.
Qkv qkv_of(const at::Tensor& qkv, const at::Tensor& distances, const Rotation& rotation, const Task& task,
           std::int64_t first_distance = 0) {
  const auto turning = [&](std::int64_t part) {
    HeadRows rows = rows_of(qkv, task.first_row, part, task.head);
    if (!rotation.cosines.defined()) return rows;
    rows.cosines = rotation.cosines.data_ptr<float>() + task.first_row * qkv.size(3);
    rows.signed_sines = rotation.signed_sines.data_ptr<float>() + task.first_row * qkv.size(3);
    return rows;
  };
  const auto distance = [&](std::int64_t part) {
    return distances.defined() ? rows_of(distances, first_distance, part, task.head) : HeadRows{};
  };
  return {turning(0), turning(1), rows_of(qkv, task.first_row, 2, task.head), distance(0), distance(1)};
}

struct CpuAttention : torch::autograd::Function<CpuAttention> {
  // `distances` repeats the form's, since only an argument of its own gets a gradient.
  static at::Tensor forward(AutogradContext* context, const at::Tensor& qkv, const std::optional<at::Tensor>& distances,
                            const std::vector<std::int64_t>& lengths, const Dropout& dropout,
                            const AttentionForm& form) {
    context->save_for_backward(
        {qkv, distances.value_or(at::Tensor()), form.distance_rows, form.rotation.cosines, form.rotation.signed_sines});
    context->saved_data = {{"lengths", lengths},
                           {"rate", dropout.rate},
                           {"key", static_cast<std::int64_t>(dropout.key)},
                           {"reach", form.reach},
                           {"terms", form.terms}};
    const at::Tensor output = at::empty({qkv.size(0), 1, qkv.size(2), qkv.size(3)}, qkv.options());
    for_each_head(qkv, lengths, dropout, form, [&](const Head& head, const Task& task) {
      attend_head(head, qkv_of(qkv, form.distances, form.rotation, task),
                  rows_of(output, task.first_row, 0, task.head));
    });
    return output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& grads) {
    const variable_list inputs = context->get_saved_variables();
    const at::Tensor& qkv = inputs[0];
    auto& saved = context->saved_data;
    const std::vector<std::int64_t> lengths = saved["lengths"].toIntVector();
    const Dropout dropout{saved["rate"].toDouble(), static_cast<std::uint64_t>(saved["key"].toInt())};
    const AttentionForm form{
        saved["reach"].toInt(), static_cast<int>(saved["terms"].toInt()), inputs[1], inputs[2], {inputs[3], inputs[4]}};
    const at::Tensor grad = grads[0].contiguous();
    const at::Tensor gradient = at::empty_like(qkv);

    // Each sequence has a gradient of its own for the distances, so that their sum does not depend on the threads.
    const std::int64_t rows = form.distances.defined() ? form.distances.size(0) : 0;
    at::Tensor by_sequence;
    if (rows > 0) by_sequence = at::zeros({std::ssize(lengths) * rows, 2, qkv.size(2), qkv.size(3)}, qkv.options());
    for_each_head(qkv, lengths, dropout, form, [&](const Head& head, const Task& task) {
      attend_head_backward(head, qkv_of(qkv, form.distances, form.rotation, task),
                           rows_of(grad, task.first_row, 0, task.head),
                           qkv_of(gradient, by_sequence, form.rotation, task, task.sequence * rows));
    });
    return {gradient, rows > 0 ? by_sequence.unflatten(0, {-1, rows}).sum(0) : at::Tensor(), {}, {}, {}};
  }
};

}  // namespace

at::Tensor cpu_attention(const at::Tensor& qkv, const std::vector<std::int64_t>& lengths, const Dropout& dropout,
                         const AttentionForm& form) {
  TORCH_CHECK(!form.distances.defined() || (fits_cpu_kernels(form.distances) && form.distances.dtype() == qkv.dtype()));
  const auto distances = form.distances.defined() ? std::optional(form.distances) : std::nullopt;
  return CpuAttention::apply(qkv, distances, lengths, dropout, form).flatten(1);
}

}  // namespace outspan
