#include "core/engine/kernels/products/panels.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>

#include <cstring>
#include <map>

#include "core/engine/kernels/products/scaling.h"
#include "core/engine/kernels/products/source.h"
#include "core/engine/kernels/products/words.h"

namespace outspan {
namespace {

constexpr std::int64_t stage = 192;  // numbers that are converted at once; a multiple of a tile's rows and of a panel

constexpr std::int64_t few_lines = 24;
constexpr std::int64_t runs_ahead = 8;  // that are fetched before they are read

// Where packed words go.
struct Target {
  Word* data;
  const Arithmetic& arithmetic;
  std::span<const BlockProduct> products;
  BlockSum BlockProduct::* side;
  Passes passes;
  std::int64_t product_step, pass_step, group_step;  // a group is a tile or a panel

  int blocks() const { return products.size() > 1 ? 4 : 1; }
  // Of the right factor: where the strip that holds a line has its first word, in the first product.
  OUTSPAN_KERNEL Word* strip_of(std::int64_t line, std::int64_t pass) const {
    const std::int64_t width = arithmetic.shape.strip_columns, strip = line % panel_columns / width;
    return data + line / panel_columns * group_step + pass * pass_step + strip * passes.step * width;
  }
};

// What one task packs.
struct Share {
  std::int64_t first_line, lines, pass;
};

OUTSPAN_KERNEL void read_line(const FactorSource& source, const Target& target, const BlockProduct& product,
                              std::int64_t line, std::int64_t pass, Word* to) {
  const Arithmetic& arithmetic = target.arithmetic;
  const std::int64_t words = target.passes.words;
  const std::int64_t count = words * elements_in_word(arithmetic.element);
  const bool is_plain = arithmetic.element == Element::fp32 && !arithmetic.is_scaled();
  alignas(64) float values[2 * most_pass_words];
  source.read(product.*target.side, line, pass * count, count, is_plain ? reinterpret_cast<float*>(to) : values);
  if (is_plain) return;
  if (arithmetic.element == Element::bf16) return Numbers{to, true}.write(0, count, values);
  if (arithmetic.element == Element::int16)
    return scale_line<Element::int16>(values, words, arithmetic.pair_step(), to);
  scale_line<Element::fp32>(values, words, arithmetic.pair_step(), to);
}

// Each line's words side by side.
OUTSPAN_KERNEL void pack_lines(const FactorSource source, const Target target, const Share share) {
  const std::int64_t line_words = target.group_step / target.arithmetic.shape.rows;
  const std::int64_t count = target.passes.words * elements_in_word(target.arithmetic.element);
  for (std::int64_t line = share.first_line; line < share.first_line + share.lines; ++line) {
    Word* to = target.data + share.pass * target.pass_step + line * line_words;
    source.fetch(target.blocks(), line + 1, share.pass * count, count);
    for (const BlockProduct& product : target.products) {
      for (std::int64_t word = 0; word < line_words; word += 16) __builtin_prefetch(to + line_words + word, 1);
      read_line(source, target, product, line, share.pass, to);
      to += target.product_step;
    }
  }
}

// A panel of a source that runs along the depth, which is transposed 16 lines at a time.
OUTSPAN_KERNEL void pack_turned(const FactorSource source, const Target target, const Share share) {
  constexpr std::int64_t step =
      most_pass_words + 16;  // unequal to a power of two, so the lines share no set of the cache
  alignas(64) Word staged[square_side * step];
  const std::int64_t width = target.arithmetic.shape.strip_columns;
  for (std::int64_t column = 0; column < panel_columns; column += square_side) {
    Word* to = target.strip_of(share.first_line + column, share.pass) + column % width;
    for (const BlockProduct& product : target.products) {
      for (std::int64_t i = 0; i < square_side; ++i)
        read_line(source, target, product, share.first_line + column + i, share.pass, &staged[i * step]);
      turn(staged, step, square_side, target.passes.step, to, width);
      to += target.product_step;
    }
  }
}

// One product's lines, side by side, as a scaled arithmetic's words are made of them.
struct ScaledLines {
  alignas(64) float gains[stage];
  alignas(64) Word notes[note_count][stage];
  alignas(64) Word firsts[stage];  // of the pair that is being read
};

// A sum of two blocks is taken to be as large as they are together, which is all that fp32 needs.
OUTSPAN_KERNEL void measure(const FactorSource& source, const Target& target, const Share share, ScaledLines* scaled) {
  const std::int64_t runs = target.passes.words * elements_in_word(target.arithmetic.element);
  Extents<stage> extents[4];
  for (std::int64_t run = share.pass * runs; run < (share.pass + 1) * runs; ++run) {
    source.fetch(target.blocks(), run + runs_ahead, share.first_line, share.lines);
    for (int block = 0; block < target.blocks(); ++block) {
      alignas(64) float values[stage];
      source.read({block}, run, share.first_line, share.lines, values);
      across(share.lines, [&](std::int64_t i, int) OUTSPAN_INLINED { extents[block].add(i, values[i]); });
    }
  }
  for (const BlockProduct& product : target.products) {
    const BlockSum sum = product.*target.side;
    const Extents<stage>& one = extents[sum.first];
    const Extents<stage>& other = sum.sign != 0 ? extents[sum.second] : Extents<stage>();
    for (std::int64_t i = 0; i < share.lines; ++i) {
      const float step = step_of(one.squares[i] + other.squares[i], std::max(one.largest[i], other.largest[i]),
                                 target.arithmetic.element);
      scaled->gains[i] = gain_of(step);
      scaled->notes[step_note][i] = std::bit_cast<Word>(step);
      scaled->notes[surplus_note][i] = 0;
    }
    ++scaled;
  }
}

// The words at one depth of a share's lines, of a source that runs along the lines.
template <Element Kind>
OUTSPAN_KERNEL void read_scaled_words(const FactorSource& source, const BlockSum& sum, std::int64_t word,
                                      const Share share, std::int64_t pair_step, ScaledLines& __restrict scaled,
                                      Word* __restrict to) {
  constexpr int each = elements_in_word(Kind);
  alignas(64) float values[each][stage];
  for (int i = 0; i < each; ++i) source.read(sum, each * word + i, share.first_line, share.lines, values[i]);
  across(share.lines, [&](std::int64_t i, int) OUTSPAN_INLINED {
    const float low = values[0][i] * scaled.gains[i], high = values[each - 1][i] * scaled.gains[i];
    to[i] = Kind == Element::fp32 ? std::bit_cast<Word>(low) : rounded_short(low) | rounded_short(high) << 16;
  });
  if (pair_step == 0) return;
  if (word % pair_step == 0)
    across(share.lines, [&](std::int64_t i, int) OUTSPAN_INLINED { scaled.firsts[i] = to[i]; });
  if (word % pair_step != 1) return;
  across(share.lines, [&](std::int64_t i, int) OUTSPAN_INLINED {
    scaled.notes[surplus_note][i] = plus_product<Kind>(scaled.notes[surplus_note][i], scaled.firsts[i], to[i]);
  });
}

OUTSPAN_KERNEL void read_words(const FactorSource& source, const BlockSum& sum, std::int64_t word, const Share share,
                               const Arithmetic& arithmetic, ScaledLines& scaled, Word* to) {
  if (arithmetic.element == Element::int16)
    return read_scaled_words<Element::int16>(source, sum, word, share, arithmetic.pair_step(), scaled, to);
  if (arithmetic.paired)
    return read_scaled_words<Element::fp32>(source, sum, word, share, arithmetic.pair_step(), scaled, to);
  const std::int64_t first = share.first_line, count = share.lines;
  if (arithmetic.element == Element::fp32) return source.read(sum, word, first, count, reinterpret_cast<float*>(to));
  if (source.numbers.bf16 && 2 * word + 1 < source.runs && first + count <= source.length) {
    const auto run = [&](std::int64_t index) OUTSPAN_INLINED {
      return reinterpret_cast<const Bf16*>(source.numbers.address(source.find(0, index, first, count).first));
    };
    return pair_rows(run(2 * word), run(2 * word + 1), to, count);
  }
  alignas(64) float values[2][stage];
  for (int half = 0; half < 2; ++half) source.read(sum, 2 * word + half, first, count, values[half]);
  pair_rows(values[0], values[1], to, count);
}

// Those lines at every depth, in groups of `Width`.
template <std::int64_t Width>
OUTSPAN_KERNEL void pack_groups(const FactorSource source, const Target target, const Share share) {
  ScaledLines scaled[std::size(seven_products)];
  if (target.arithmetic.is_scaled()) measure(source, target, share, scaled);
  const std::int64_t words = target.passes.words;
  const std::int64_t each = elements_in_word(target.arithmetic.element);
  Word* starts[stage / Width];
  for (std::int64_t group = 0; group < share.lines / Width; ++group) {
    const std::int64_t line = share.first_line + group * Width;
    starts[group] = target.side == &BlockProduct::b
                        ? target.strip_of(line, share.pass)
                        : target.data + share.pass * target.pass_step + line / Width * target.group_step;
  }
  for (std::int64_t word = 0; word < target.passes.step; ++word) {
    for (std::int64_t i = 0; i < each; ++i)
      source.fetch(target.blocks(), (share.pass * words + word) * each + i + runs_ahead, share.first_line, share.lines);
    for (std::size_t product = 0; product < target.products.size(); ++product) {
      alignas(64) std::byte staged[stage * sizeof(Word)];
      if (word < words) {
        read_words(source, target.products[product].*target.side, share.pass * words + word, share, target.arithmetic,
                   scaled[product], reinterpret_cast<Word*>(staged));
      } else {
        std::memcpy(staged, scaled[product].notes[word - words], sizeof staged);
      }
      const std::int64_t offset = product * target.product_step + word * Width;
      for (std::int64_t group = 0; group < share.lines / Width; ++group) {
        for (std::int64_t i = 0; i < Width; i += 16) __builtin_prefetch(starts[group] + offset + 32 + Width + i, 1);
        std::memcpy(starts[group] + offset, staged + group * Width * sizeof(Word), Width * sizeof(Word));
      }
    }
  }
}

template <auto Pack>
void pack_shares(const FactorSource& source, const Target& target, std::int64_t lines, std::int64_t lines_in_share) {
  const std::int64_t passes = target.passes.count;
  run_tasks(at::ceil_div(lines, lines_in_share) * passes, [&](std::int64_t task) {
    const std::int64_t first = task / passes * lines_in_share;
    vectorised<Pack>(source, target, Share{first, std::min(lines_in_share, lines - first), task % passes});
  });
}

void pack_in_groups(std::int64_t width, const FactorSource& source, const Target& target, std::int64_t lines) {
  static const std::map<std::int64_t, decltype(&pack_shares<pack_lines>)> by_width = {
      {6, pack_shares<pack_groups<6>>},
      {8, pack_shares<pack_groups<8>>},
      {16, pack_shares<pack_groups<16>>},
      {32, pack_shares<pack_groups<32>>}};
  by_width.at(width)(source, target, lines, stage);
}

at::Tensor with_runs(const at::Tensor& factor, const Scheme& scheme) {
  if (scheme.parts > 1 && factor.scalar_type() != at::kFloat) return factor.to(at::kFloat).contiguous();
  return factor.stride(0) == 1 || factor.stride(1) == 1 ? factor : factor.contiguous();
}

// Panels in int16 stand for a matrix in bf16.
at::ScalarType type_of(Element element) {
  return element == Element::fp32 ? at::kFloat : element == Element::int8 ? at::kChar : at::kBFloat16;
}

}  // namespace

Passes::Passes(std::int64_t depth, const Arithmetic& arithmetic, const Scheme& scheme) {
  const std::int64_t all = at::ceil_div(scheme.part_of(depth), elements_in_word(arithmetic.element));
  count = at::ceil_div(all, most_pass_words);
  words = at::round_up(at::ceil_div(all, count), arithmetic.shape.word_unit);
  step = words + (arithmetic.is_scaled() ? note_count : 0);
}

at::Tensor in_panels(const at::Tensor& factor, const Arithmetic& arithmetic, const Scheme& scheme) {
  const Element element = arithmetic.element;
  const Passes passes(factor.size(1), arithmetic, scheme);
  const std::int64_t words = passes.total();
  const std::int64_t count = at::ceil_div(scheme.part_of(factor.size(0)), panel_columns);
  if (element == Element::int8) {
    const at::Tensor padded =
        at::constant_pad_nd(factor, {0, 4 * words - factor.size(1), 0, count * panel_columns - factor.size(0)});
    const at::Tensor strips =
        padded.contiguous().view(at::kInt).view({count, -1, tile_column_unit, passes.count, passes.words});
    return strips.permute({0, 3, 1, 4, 2}).reshape({count, 1, words, panel_columns}).contiguous().view(at::kChar);
  }
  const std::int64_t products = std::ssize(scheme.products);
  at::Tensor panels = at::empty({count, products, words, panel_columns * elements_in_word(element)}, type_of(element));
  const at::Tensor given = with_runs(factor, scheme);
  const FactorSource source(given, scheme);
  const Target target{.data = static_cast<Word*>(panels.data_ptr()),
                      .arithmetic = arithmetic,
                      .products = scheme.products,
                      .side = &BlockProduct::b,
                      .passes = passes,
                      .product_step = words * panel_columns,
                      .pass_step = passes.step * panel_columns,
                      .group_step = products * words * panel_columns};
  if (source.along_depth) {
    pack_shares<pack_turned>(source, target, count * panel_columns, panel_columns);
  } else {
    pack_in_groups(arithmetic.shape.strip_columns, source, target, count * panel_columns);
  }
  return panels;
}

Tiles in_tiles(const at::Tensor& factor, const Arithmetic& arithmetic, const Scheme& scheme, const at::Tensor& centre) {
  const Passes passes(factor.size(1), arithmetic, scheme);
  const std::int64_t rows = arithmetic.shape.rows;
  const std::int64_t depth = passes.total() * elements_in_word(arithmetic.element);
  const auto in_whole_lines = [&](const at::Tensor& memory, std::vector<RowScale> scales) {
    return Tiles{memory, 0, passes.step, rows * passes.total(), passes.total(), 1, std::move(scales)};
  };
  if (arithmetic.element == Element::int8) {
    ByteRows rows_in_bytes = rounded_to_bytes(factor, depth, centre);  // a line's padding meets zeros
    return in_whole_lines(rows_in_bytes.bytes, std::move(rows_in_bytes.scales));
  }
  const at::Tensor given = with_runs(factor, scheme);
  const bool is_ready = scheme.parts == 1 && !arithmetic.is_scaled() && given.is_contiguous() &&
                        given.scalar_type() == type_of(arithmetic.element) && depth == given.size(1);
  if (is_ready) return in_whole_lines(given, {});

  const FactorSource source(given, scheme);
  const std::int64_t lines = at::round_up(scheme.part_of(given.size(0)), rows);
  const std::int64_t line_words = source.along_depth ? at::round_up<std::int64_t>(passes.step, 16) : passes.step;
  const at::Tensor memory = at::empty({std::ssize(scheme.products), passes.count, lines, line_words}, at::kInt);
  const Target target{.data = static_cast<Word*>(memory.data_ptr()),
                      .arithmetic = arithmetic,
                      .products = scheme.products,
                      .side = &BlockProduct::a,
                      .passes = passes,
                      .product_step = memory.stride(0),
                      .pass_step = memory.stride(1),
                      .group_step = rows * line_words};
  if (source.along_depth) {
    pack_shares<pack_lines>(source, target, lines, few_lines);
    return {memory, target.product_step, target.pass_step, target.group_step, line_words, 1};
  }
  pack_in_groups(rows, source, target, lines);
  return {memory, target.product_step, target.pass_step, target.group_step, 1, rows};
}

}  // namespace outspan
