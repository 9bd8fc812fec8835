#include "core/engine/kernels/products/small_product.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/engine/kernels/products/words.h"

namespace outspan {
namespace {

// Room that the thread keeps, beginning where a line of the cache does.
Word* room(int which, std::int64_t words) {
  thread_local std::vector<Word> buffers[2];
  std::vector<Word>& buffer = buffers[which];
  if (std::ssize(buffer) < words + 16) buffer.resize(words + 16);
  void* start = buffer.data();
  std::size_t bytes = std::span(buffer).size_bytes();
  return static_cast<Word*>(std::align(64, words * sizeof(Word), start, bytes));
}

OUTSPAN_KERNEL void pair_down(const MatrixView from, Word* to) {
  for (std::int64_t row = 0; row < from.rows; row += 2, to += from.columns)
    pair_rows(from.row(row), from.row(row + 1), to, from.columns);
}

OUTSPAN_KERNEL void pair_along(const MatrixView from, Word* to) {
  for (std::int64_t row = 0; row < from.rows; ++row)
    Numbers{to, true}.write(row * from.columns, from.columns, from.row(row));
}

// Points the tile at copies of the factors in bf16.
void round_factors(const MatrixView& a, const MatrixView& b, Tile& tile) {
  tile.words /= 2;
  Word* const left = room(0, a.rows * tile.words);
  Word* const right = room(1, b.columns * tile.words);
  if (a.column_step == 1) {
    vectorised<pair_along>(a, left);
    tile.a_row_step = tile.words;
  } else {
    vectorised<pair_down>(a.transposed(), left);
    tile.a_word_step = a.rows;
  }
  vectorised<pair_down>(b, right);
  tile.a = left;
  tile.b = right;
  tile.b_step = b.columns;
}

}  // namespace

void small_product(const Arithmetic& arithmetic, const MatrixView& a, const MatrixView& b, const MatrixView& c,
                   bool add) {
  const auto words = [](const MatrixView& matrix) { return reinterpret_cast<const Word*>(matrix.data); };
  Tile tile{words(a),   a.row_step, a.column_step, words(b),  b.row_step, c.data,
            c.row_step, 0,          c.columns,     a.columns, add};
  if (arithmetic.element == Element::bf16) round_factors(a, b, tile);
  tile.ahead = {tile.b, 0};
  for (std::int64_t row = 0; row < c.rows; row += tile_rows) {
    tile.rows = std::min(tile_rows, c.rows - row);
    arithmetic.multiply(tile);
    tile.a += tile_rows * tile.a_row_step;
    tile.c += tile_rows * tile.c_step;
  }
}

}  // namespace outspan
