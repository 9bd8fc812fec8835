#include "core/engine/encoders/positions.h"

#include <ATen/ATen.h>

namespace outspan {

at::Tensor positions_after(std::int64_t padding, const Packed& batch) {
  // A text may spell out the padding token, which takes no position.
  const at::Tensor counts = batch.ids.ne(padding).to(at::kLong);
  const at::Tensor so_far = counts.cumsum(0);
  const at::Tensor sequence_starts = at::arange(counts.size(0), counts.options()) - batch.positions;
  const at::Tensor before_sequence = (so_far - counts).index_select(0, sequence_starts);
  return (so_far - before_sequence) * counts + padding;
}

Rotation rotation_of(const Packed& batch, std::int64_t head_width, double base) {
  const at::Tensor exponents = at::arange(0, head_width, 2, batch.ids.options().dtype(at::kFloat)) / head_width;
  const at::Tensor frequencies = at::full_like(exponents, base).pow(exponents).reciprocal();
  const at::Tensor angles = batch.positions.view({-1, 1, 1, 1}) * frequencies;
  const at::Tensor cosines = angles.cos();
  const at::Tensor sines = angles.sin();
  return {at::cat({cosines, cosines}, -1), at::cat({-sines, sines}, -1)};
}

at::Tensor distance_rows(const Deberta& design, const Packed& batch) {
  at::Tensor distances = at::arange(1 - batch.longest, batch.longest, batch.ids.options());
  if (design.buckets > 0) {
    // Near distances have a row each, and far ones share rows on a logarithmic scale. The arithmetic is in fp32 and in
    // Transformers' order, since rounding decides the row of a distance on a border.
    const std::int64_t near = design.buckets / 2;
    const at::Tensor sizes = distances.abs();
    const at::Tensor whole_range = at::scalar_tensor(static_cast<double>(design.farthest - 1) / near, at::kFloat).log();
    const at::Tensor far = ((sizes.clamp_min(near) / near).log() / whole_range * (near - 1)).ceil() + near;
    distances = at::where(sizes <= near, distances, far.to(at::kLong) * distances.sign());
  }
  return (distances + design.span).clamp(0, 2 * design.span - 1);
}

}  // namespace outspan
