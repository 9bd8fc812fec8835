#include "core/engine/kernels/attention.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/engine/kernels/cpu_attention.h"

namespace outspan {
namespace {

at::Tensor plain_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout) {
  const double scale = 1 / std::sqrt(qkv.size(3));
  std::vector<at::Tensor> contexts;
  std::int64_t scores_before = 0;
  for (const at::Tensor& sequence : qkv.split_with_sizes(batch.lengths)) {
    const std::vector<at::Tensor> parts = sequence.permute({1, 2, 0, 3}).unbind();  // each [heads, L, D]
    const at::Tensor scores = at::bmm(parts[0] * scale, parts[1].mT());
    // Dropout numbers the shares by [head, key, query], as the CPU's fused kernel does.
    const at::Tensor shares = drop(scores.softmax(-1).mT(), dropout, scores_before).mT().to(qkv.scalar_type());
    contexts.push_back(at::bmm(shares, parts[2]).transpose(0, 1));
    scores_before += scores.numel();
  }
  return at::cat(contexts).flatten(1);
}

at::Tensor flash_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout) {
  const std::vector<at::Tensor> parts = qkv.unbind(1);
  const auto results = at::_flash_attention_forward(parts[0], parts[1], parts[2], batch.bounds, batch.bounds,
                                                    batch.longest, batch.longest, dropout.rate, /*is_causal=*/false,
                                                    /*return_debug_mask=*/false);
  return std::get<0>(results).flatten(1);
}

}  // namespace

at::Tensor padded_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout) {
  const std::vector<at::Tensor> parts =  // each [B, heads, L, D]
      padded(qkv.flatten(1), batch, 0).unflatten(2, qkv.sizes().slice(1)).permute({2, 0, 3, 1, 4}).unbind();
  const at::Tensor real = padded(at::ones({qkv.size(0), 1}, qkv.options()), batch, 0).mT().unsqueeze(1) > 0;
  const at::Tensor contexts = at::scaled_dot_product_attention(parts[0], parts[1], parts[2], real, dropout.rate);
  return contexts.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, batch.cells);
}

at::Tensor attend(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout, Kernels kernels) {
  if (kernels == Kernels::fused && fits_cpu_kernels(qkv)) return cpu_attention(qkv, batch.lengths, dropout);
  if (kernels == Kernels::plain || qkv.is_cpu()) return plain_attention(qkv, batch, dropout);
  if (qkv.scalar_type() == at::kBFloat16) return flash_attention(qkv, batch, dropout);
  return padded_attention(qkv, batch, dropout);
}

Kernels checked_kernels(const Packed& batch, std::int64_t heads, std::int64_t head_width, at::ScalarType precision,
                        const Reporter& reporter) {
  const at::AutoGradMode with_gradients(true);
  const at::Tensor qkv = at::randn({batch.ids.size(0), 3, heads, head_width}, at::device(batch.ids.device()));
  const at::Tensor direction = at::randn_like(qkv.select(1, 0)).flatten(1);
  const auto run = [&](Kernels kernels, at::ScalarType type) {
    const at::Tensor input = qkv.detach().requires_grad_();
    const at::Tensor output = attend(input.to(type), batch, {}, kernels).to(at::kFloat);
    return std::array{output.detach(), torch::autograd::grad({output}, {input}, {direction})[0]};
  };
  try {
    const auto plain = run(Kernels::plain, at::kFloat);
    const auto fused = run(Kernels::fused, precision);
    const auto close = [&](int i) { return ((fused[i] - plain[i]).norm() / plain[i].norm()).item<double>() < 0.03; };
    if (close(0) && close(1)) return Kernels::fused;
    reporter.warn("Fused attention gives wrong values on this device, so the slower plain form is used.");
  } catch (const c10::OutOfMemoryError&) {
    throw;
  } catch (const c10::Error& error) {
    reporter.warn(strf("Fused attention fails on this device, so the slower plain form is used: {}",
                       error.what_without_backtrace()));
  }
  return Kernels::plain;
}

}  // namespace outspan
