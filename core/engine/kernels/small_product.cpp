#include "core/engine/kernels/small_product.h"

#include "core/engine/kernels/cpu.h"

namespace outspan {
namespace {

using Floats4 [[gnu::vector_size(16)]] = float;
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats16 [[gnu::vector_size(64)]] = float;

// Keeps a tile of Rows × 2 vectors in registers while it runs through the inner dimension.
template <class Vector, int Rows>
OUTSPAN_KERNEL void tiled(const MatrixView a, const MatrixView b, const MatrixView c, bool add) {
  constexpr std::int64_t lanes = sizeof(Vector) / sizeof(float);
  for (std::int64_t column = 0; column < c.columns; column += 2 * lanes) {
    for (std::int64_t row = 0; row < c.rows; row += Rows) {
      Vector sums[Rows][2] = {};
      for (std::int64_t k = 0; k < a.columns; ++k) {
        const auto* factors = reinterpret_cast<const Vector*>(b.row(k) + column);
#pragma GCC unroll 8
        for (int r = 0; r < Rows; ++r) {
          const float factor = a.row(row + r)[k * a.column_step];
          sums[r][0] += factor * factors[0];
          sums[r][1] += factor * factors[1];
        }
      }
#pragma GCC unroll 8
      for (int r = 0; r < Rows; ++r) {
        auto* target = reinterpret_cast<Vector*>(c.row(row + r) + column);
        target[0] = add ? target[0] + sums[r][0] : sums[r][0];
        target[1] = add ? target[1] + sums[r][1] : sums[r][1];
      }
    }
  }
}

}  // namespace

void small_product(const MatrixView& a, const MatrixView& b, const MatrixView& c, bool add) {
  vectorised<tiled<Floats16, product_rows>, tiled<Floats8, 4>, tiled<Floats4, 4>>(a, b, c, add);
}

}  // namespace outspan
