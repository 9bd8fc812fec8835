#pragma once

#include <cstdint>
#include <span>

// The innermost loop of every matrix product on the CPU, for each set of instructions.

namespace outspan {

enum class Element { fp32, bf16, int8 };

// What one lane of a vector multiplies at once: one, two or four neighbours along a product's inner dimension.
using Word = std::uint32_t;

constexpr std::int64_t elements_in_word(Element element) {
  return element == Element::fp32 ? 1 : element == Element::bf16 ? 2 : 4;
}

constexpr std::int64_t tile_rows = 6;
constexpr std::int64_t tile_column_unit = 32;
constexpr std::int64_t tile_word_unit = 4;

// c = a b, or c += a b, for at most `tile_rows` rows. In int8, a is unsigned and b is signed.
struct Tile {
  const Word* a;  // [rows, words]
  std::int64_t a_row_step, a_word_step;
  const Word* b;  // [words, columns]
  std::int64_t b_step;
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
};

// Those that this processor has, the fastest first.
std::span<const Arithmetic> arithmetics();

// Null if there is none. There always is one for fp32.
const Arithmetic* fastest_arithmetic(Element element);

}  // namespace outspan
