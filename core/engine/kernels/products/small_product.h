#pragma once

#include "core/engine/kernels/products/tiles.h"

namespace outspan {

// A matrix in memory that someone else owns.
struct MatrixView {
  float* data;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_step = columns;
  std::int64_t column_step = 1;
  // A factor of many products in bf16 has these in place of `data`: words of two columns, and words of two rows.
  const Word *along = nullptr, *down = nullptr;

  float* row(std::int64_t index) const { return data + index * row_step; }
  MatrixView block(std::int64_t first, std::int64_t count) const {
    const auto from = [&](const Word* words) { return words ? words + first * columns / 2 : nullptr; };
    return {data ? row(first) : nullptr, count, columns, row_step, 1, from(along), from(down)};
  }
  MatrixView transposed() const { return {data, columns, rows, column_step, row_step, down, along}; }
};

constexpr int product_rows = 2 * tile_word_unit;
constexpr int product_columns = tile_column_unit;

// c = a b, or c += a b, on one thread, for matrices that fit the cache. The inner dimension is a multiple of
// `product_rows`, and c's columns are one of `product_columns`.
void small_product(const Arithmetic& arithmetic, const MatrixView& a, const MatrixView& b, const MatrixView& c,
                   bool add = false);

}  // namespace outspan
