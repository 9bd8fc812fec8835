#include "core/engine/kernels/products/small_product.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/engine/kernels/products/words.h"

namespace outspan {
namespace {

// Room that the thread keeps, beginning where a line of the cache does.
Word* room(int which, std::int64_t words) {
  thread_local std::vector<Word> buffers[3];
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

// A factor's words: how far apart neighbouring lines are, and neighbouring words of a line.
struct Words {
  const Word* data;
  std::int64_t line_step, word_step;
};

// Of a factor [lines, depth].
Words words_of(const MatrixView& factor, Element element, int side) {
  if (element == Element::fp32)
    return {reinterpret_cast<const Word*>(factor.data), factor.row_step, factor.column_step};
  const bool along_depth = factor.column_step == 1;
  const Word* pairs = factor.along;
  if (!pairs) {
    Word* const copy = room(side, factor.rows * factor.columns / 2);
    along_depth ? vectorised<pair_along>(factor, copy) : vectorised<pair_down>(factor.transposed(), copy);
    pairs = copy;
  }
  return along_depth ? Words{pairs, factor.columns / 2, 1} : Words{pairs, 1, factor.rows};
}

}  // namespace

void small_product(const Arithmetic& arithmetic, const MatrixView& a, const MatrixView& b, const MatrixView& c,
                   bool add) {
  const std::int64_t words = a.columns / elements_in_word(arithmetic.element);
  const Words left = words_of(a, arithmetic.element, 0);
  Words right = words_of(b.transposed(), arithmetic.element, 1);
  if (right.line_step != 1) {
    Word* const turned = room(2, words * c.columns);
    vectorised<turn<>>(right.data, right.line_step, c.columns, words, turned, c.columns);
    right = {turned, 1, c.columns};
  }
  Tile tile{
      left.data, left.line_step, left.word_step, right.data, right.word_step, tile_column_unit, c.data, c.row_step,
      0,         c.columns,      words,          add};
  tile.ahead = {tile.b, 0};
  for (std::int64_t row = 0; row < c.rows; row += tile_rows) {
    tile.rows = std::min(tile_rows, c.rows - row);
    arithmetic.multiply(tile);
    tile.a += tile_rows * tile.a_row_step;
    tile.c += tile_rows * tile.c_step;
  }
}

}  // namespace outspan
