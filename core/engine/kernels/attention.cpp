#include "core/engine/kernels/attention.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/engine/kernels/cpu_attention.h"
#include "core/engine/kernels/local_attention.h"
#include "core/engine/out_of_memory.h"

namespace outspan {
namespace {

double scale_of(const at::Tensor& qkv, const AttentionForm& form) {
  return 1 / std::sqrt(form.terms * qkv.size(3));
}

// [..., heads, query, key], before scaling, from queries and keys [..., heads, L, D].
at::Tensor distance_scores(const at::Tensor& queries, const at::Tensor& keys, const AttentionForm& form) {
  const at::Tensor places = at::arange(queries.size(-2), form.distance_rows.options());
  const at::Tensor rows = form.distance_rows.take(places.unsqueeze(1) - places + form.distance_rows.size(0) / 2);
  const std::vector<at::Tensor> tables = form.distances.permute({1, 2, 3, 0}).unbind();  // each [heads, D, R]
  std::vector<std::int64_t> shape = queries.sizes().vec();
  shape.back() = places.size(0);
  const at::Tensor by_query = at::matmul(queries, tables[1]).gather(-1, rows.expand(shape));
  const at::Tensor by_key = at::matmul(keys, tables[0]).gather(-1, rows.t().expand(shape));
  return by_query + by_key.mT();
}

at::Tensor plain_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout,
                           const AttentionForm& form) {
  if (form.reach > 0) return local_attention(qkv, batch, dropout, Kernels::plain, form.reach);
  const double scale = scale_of(qkv, form);
  std::vector<at::Tensor> contexts;
  std::int64_t scores_before = 0;
  for (const at::Tensor& sequence : qkv.split_with_sizes(batch.lengths)) {
    const std::vector<at::Tensor> parts = sequence.permute({1, 2, 0, 3}).unbind();  // each [heads, L, D]
    at::Tensor scores = at::bmm(parts[0] * scale, parts[1].mT());
    if (form.distances.defined()) scores = scores.add(distance_scores(parts[0], parts[1], form), scale);
    // Dropout numbers the shares by [head, key, query], as the CPU's fused kernel does.
    const at::Tensor shares = drop(scores.softmax(-1).mT(), dropout, scores_before).mT().to(qkv.scalar_type());
    contexts.push_back(at::bmm(shares, parts[2]).transpose(0, 1));
    scores_before += scores.numel();
  }
  return at::cat(contexts).flatten(1);
}

at::Tensor flash_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout,
                           const AttentionForm& form) {
  const std::vector<at::Tensor> parts = qkv.unbind(1);
  const auto reach = form.reach > 0 ? std::optional(form.reach) : std::nullopt;
  const auto results = at::_flash_attention_forward(parts[0], parts[1], parts[2], batch.bounds, batch.bounds,
                                                    batch.longest, batch.longest, dropout.rate, /*is_causal=*/false,
                                                    /*return_debug_mask=*/false, scale_of(qkv, form), reach, reach);
  return std::get<0>(results).flatten(1);
}

}  // namespace

at::Tensor padded_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout,
                            const AttentionForm& form) {
  if (form.reach > 0) return local_attention(qkv, batch, dropout, Kernels::fused, form.reach);
  const double scale = scale_of(qkv, form);
  const std::vector<at::Tensor> parts =  // each [B, heads, L, D]
      padded(qkv.flatten(1), batch, 0).unflatten(2, qkv.sizes().slice(1)).permute({2, 0, 3, 1, 4}).unbind();
  // LibTorch takes either which keys are real, or what to add to each score.
  at::Tensor mask = padded(at::ones({qkv.size(0), 1}, qkv.options()), batch, 0).mT().unsqueeze(1) > 0;
  if (form.distances.defined()) {
    mask = (distance_scores(parts[0], parts[1], form) * scale).masked_fill(~mask, -INFINITY);
  }
  const at::Tensor contexts =
      at::scaled_dot_product_attention(parts[0], parts[1], parts[2], mask, dropout.rate, /*is_causal=*/false, scale);
  return contexts.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, batch.cells);
}

at::Tensor attend(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout, Kernels kernels,
                  const AttentionForm& form) {
  if (form.reach >= batch.longest) return attend(qkv, batch, dropout, kernels, {.rotation = form.rotation});
  if (kernels == Kernels::fused && fits_cpu_kernels(qkv)) return cpu_attention(qkv, batch.lengths, dropout, form);
  if (form.rotation.cosines.defined()) {
    AttentionForm rest = form;
    rest.rotation = {};
    return attend(rotated(qkv, form.rotation), batch, dropout, kernels, rest);
  }
  if (kernels == Kernels::padded) return padded_attention(qkv, batch, dropout, form);
  if (kernels == Kernels::plain || qkv.is_cpu()) return plain_attention(qkv, batch, dropout, form);
  if (qkv.scalar_type() == at::kBFloat16 && !form.distances.defined()) {
    return flash_attention(qkv, batch, dropout, form);
  }
  return padded_attention(qkv, batch, dropout, form);
}

Kernels checked_kernels(const Packed& batch, std::int64_t heads, std::int64_t head_width, at::ScalarType precision,
                        const Reporter& reporter, std::int64_t reach, Kernels wanted, bool distances) {
  const at::AutoGradMode with_gradients(true);
  const at::Tensor qkv = at::randn({batch.ids.size(0), 3, heads, head_width}, at::device(batch.ids.device()));
  const at::Tensor direction = at::randn_like(qkv.select(1, 0)).flatten(1);
  const at::Tensor table = at::randn({16, 2, heads, head_width}, qkv.options());
  const at::Tensor rows = (at::arange(1 - batch.longest, batch.longest, batch.ids.options()) + 8).clamp(0, 15);
  const auto run = [&](Kernels kernels, at::ScalarType type) {
    const at::Tensor input = qkv.detach().requires_grad_();
    at::Tensor output = attend(input.to(type), batch, {}, kernels).to(at::kFloat);
    if (reach > 0) output = output + attend(input.to(type), batch, {}, kernels, {reach});
    if (distances) output = output + attend(input.to(type), batch, {}, kernels, {0, 3, table.to(type), rows});
    return std::array{output.detach(), torch::autograd::grad({output}, {input}, {direction})[0]};
  };
  try {
    const auto plain = run(Kernels::plain, at::kFloat);
    const auto fused = run(wanted, precision);
    const auto close = [&](int i) { return ((fused[i] - plain[i]).norm() / plain[i].norm()).item<double>() < 0.03; };
    if (close(0) && close(1)) return wanted;
    reporter.warn("Fused attention gives wrong values on this device, so the slower plain form is used.");
  } catch (const c10::Error& error) {
    if (is_out_of_memory(error)) throw;
    reporter.warn(
        strf("Fused attention fails on this device, so the slower plain form is used: {}", first_line_of(error)));
  }
  return Kernels::plain;
}

}  // namespace outspan
