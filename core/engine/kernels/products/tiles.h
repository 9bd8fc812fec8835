#pragma once

#include <cstdint>
#include <span>

// The innermost loop of every matrix product on the CPU, for each set of instructions.

namespace outspan {

enum class Element { fp32, bf16, int16, int8 };

// What one lane of a vector multiplies at once: one, two or four neighbours along a product's inner dimension.
using Word = std::uint32_t;

constexpr std::int64_t elements_in_word(Element element) {
  return element == Element::fp32 ? 1 : element == Element::int8 ? 4 : 2;
}

constexpr std::int64_t tile_rows = 6;
constexpr std::int64_t tile_column_unit = 32;
constexpr std::int64_t tile_word_unit = 4;
constexpr std::int64_t most_pass_words = 768;  // a longer product is the sum of several passes

// How an arithmetic wants its factors laid out.
struct TileShape {
  std::int64_t rows = tile_rows, word_unit = tile_word_unit, strip_columns = tile_column_unit;
};
constexpr TileShape avx512_pairs{.rows = 8, .word_unit = 3};
constexpr TileShape avx2_pairs{.word_unit = 6, .strip_columns = 16};

// In a scaled arithmetic, these notes follow the words of each row of `a` and each column of `b`.
enum Note { step_note, surplus_note, note_count };

// c = a b, or c += a b, for at most the arithmetic's rows. In int8, a is unsigned and b is signed.
struct Tile {
  const Word* a;  // [rows, words]
  std::int64_t a_row_step, a_word_step;
  const Word* b;  // [words, columns], in the arithmetic's strips
  std::int64_t b_step, b_strip_step;
  float* c;  // [rows, columns]
  std::int64_t c_step;
  std::int64_t rows, columns, words;  // the last two are multiples of their units
  bool add;
  std::span<const Word> ahead;  // memory that is wanted soon, and is fetched meanwhile
};

struct Arithmetic {
  const char* name;
  Element element;
  void (*multiply)(const Tile&);
  // It adds eight products of bytes in 16 bits: those of the first two bytes of four words, or of the last two.
  bool short_sums = false;
  // It multiplies the first two words of each unit as one, and leaves the rest to the adders (Winograd, 1968):
  //   (a₀ + b₁)(a₁ + b₀) = a₀b₀ + a₁b₁ + a₀a₁ + b₀b₁
  // The last two terms are a line's surplus, which is summed once, when the line is packed. `a` has all of a tile's
  // rows, side by side at each depth. Neither it nor a strip of `b` has gaps.
  bool paired = false;
  TileShape shape;

  bool is_scaled() const { return paired || element == Element::int16; }
  // How many words apart the pairs are, or 0.
  std::int64_t pair_step() const { return paired ? shape.word_unit : 0; }
};

// Those that this processor has, the fastest first.
std::span<const Arithmetic> arithmetics();

// The fastest for this element that takes its numbers as they are. Null if there is none; there always is one for fp32.
inline const Arithmetic* plain_arithmetic(Element element) {
  for (const Arithmetic& arithmetic : arithmetics()) {
    if (arithmetic.element == element && !arithmetic.is_scaled()) return &arithmetic;
  }
  return nullptr;
}

// The same for a large product, which repays scaling. That of bf16 may be in int16.
inline const Arithmetic* fastest_arithmetic(Element element) {
  for (const Arithmetic& arithmetic : arithmetics()) {
    if (elements_in_word(arithmetic.element) == elements_in_word(element)) return &arithmetic;
  }
  return nullptr;
}

}  // namespace outspan
