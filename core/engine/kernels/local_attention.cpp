#include "core/engine/kernels/local_attention.h"

#include <ATen/ATen.h>

namespace outspan {
namespace {

// [T, C] to [N, size, C], with -1 after the last row.
at::Tensor in_blocks(const at::Tensor& rows, std::int64_t size) {
  const std::int64_t missing = (size - rows.size(0) % size) % size;
  return at::constant_pad_nd(rows, {0, 0, 0, missing}, -1).unflatten(0, {-1, size});
}

// [N, size, C] to [N, 3 × size, C]: each block between the one before it and the one after.
at::Tensor with_neighbours(const at::Tensor& blocks) {
  const at::Tensor longer = at::constant_pad_nd(blocks, {0, 0, 0, 0, 1, 1}, -1);
  return at::cat({longer.slice(0, 0, -2), blocks, longer.slice(0, 2)}, 1);
}

// What dropout multiplies the shares [N, heads, query, key] by. It numbers them by [token, head, place in the band], as
// the CPU's fused kernel does.
at::Tensor dropout_factors(const at::Tensor& shares, const at::Tensor& offsets, const Dropout& dropout) {
  const std::int64_t reach = shares.size(2);
  const at::Tensor ones = at::ones({shares.size(0), reach, shares.size(1), 2 * reach + 1}, shares.options());
  const at::Tensor places = (offsets + reach).clamp(0, 2 * reach).expand(shares.sizes());
  return drop(ones, dropout).transpose(1, 2).gather(3, places);
}

}  // namespace

at::Tensor local_attention(const at::Tensor& qkv, const Packed& batch, const Dropout& dropout, Kernels kernels,
                           std::int64_t reach) {
  const std::int64_t tokens = qkv.size(0);
  const auto count_to = [&](std::int64_t end) { return at::arange(end, batch.positions.options()); };
  // A sequence is known by the row that it starts on. Filling, marked -1, sees only other filling.
  const at::Tensor sequences = in_blocks((count_to(tokens) - batch.positions).unsqueeze(1), reach);
  const at::Tensor offsets = count_to(3 * reach) - reach - count_to(reach).unsqueeze(1);  // [query, key]
  const at::Tensor in_sequence = sequences == with_neighbours(sequences).mT();
  const at::Tensor seen = in_sequence.logical_and(offsets.abs() <= reach).unsqueeze(1);

  const std::vector<at::Tensor> parts = in_blocks(qkv.flatten(1), reach).chunk(3, 2);
  const auto by_head = [&](const at::Tensor& x) { return x.unflatten(2, qkv.sizes().slice(2)).transpose(1, 2); };
  const at::Tensor queries = by_head(parts[0]);  // [N, heads, reach, D]
  const at::Tensor keys = by_head(with_neighbours(parts[1]));
  const at::Tensor values = by_head(with_neighbours(parts[2]));

  at::Tensor contexts;
  if (kernels == Kernels::fused) {
    contexts = at::scaled_dot_product_attention(queries, keys, values, seen, dropout.rate);
  } else {
    const at::Tensor scores = at::matmul(queries / std::sqrt(qkv.size(3)), keys.mT());
    at::Tensor shares = scores.masked_fill(~seen, -INFINITY).softmax(-1);
    if (dropout.rate > 0) shares = shares * dropout_factors(shares, offsets, dropout);
    contexts = at::matmul(shares.to(qkv.scalar_type()), values);
  }
  return contexts.transpose(1, 2).flatten(2).flatten(0, 1).narrow(0, 0, tokens);
}

}  // namespace outspan
