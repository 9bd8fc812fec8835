#pragma once

#include <cstdint>

namespace outspan {

// A matrix in memory that someone else owns.
struct MatrixView {
  float* data;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_step = columns;
  std::int64_t column_step = 1;

  float* row(std::int64_t index) const { return data + index * row_step; }
  MatrixView block(std::int64_t first, std::int64_t count) const { return {row(first), count, columns, row_step}; }
  MatrixView transposed() const { return {data, columns, rows, column_step, row_step}; }
};

constexpr int product_rows = 8;
constexpr int product_columns = 32;

// c = a b, or c += a b, on one thread, for matrices that fit the cache. A BLAS spends half of such a product on
// packing. c's sizes are multiples of the two above, only `a` may be transposed, and the rows of `b` and `c`
// begin on 64-byte boundaries.
void small_product(const MatrixView& a, const MatrixView& b, const MatrixView& c, bool add = false);

}  // namespace outspan
