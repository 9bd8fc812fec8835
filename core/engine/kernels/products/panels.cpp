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
// How many runs are fetched before they are read: short ones across the lines, and whole lines.
constexpr std::int64_t runs_ahead = 16, lines_ahead = 4;

// Where packed words go.
struct Target {
  Word* data;
  const Arithmetic& arithmetic;
  std::span<const BlockProduct> products;
  BlockSum BlockProduct::* side;
  Passes passes;
  Lines lines;                                       // in whole groups
  std::int64_t product_step, pass_step, group_step;  // a group is a tile or a panel

  int blocks() const { return products.size() > 1 ? 4 : 1; }
  // Where the tile or strip that holds a line has its first word, in the first product.
  OUTSPAN_KERNEL Word* group_of(std::int64_t line, std::int64_t pass) const {
    if (side == &BlockProduct::a)
      return data + pass * pass_step + (line - lines.first) / arithmetic.shape.rows * group_step;
    const std::int64_t width = arithmetic.shape.strip_columns, strip = line % panel_columns / width;
    return data + line / panel_columns * group_step + pass * pass_step + strip * passes.step * width;
  }

  template <int Width>
  OUTSPAN_KERNEL void scale(Word* group) const {
    if (arithmetic.element == Element::int16)
      return scale_group<Element::int16, Width>(group, passes.words, arithmetic.pair_step());
    if (arithmetic.paired) scale_group<Element::fp32, Width>(group, passes.words, arithmetic.pair_step());
  }
};

// What one task packs.
struct Share {
  std::int64_t first_line, lines, pass;
};

// One pass of a line, in fp32 or bf16, of a source that runs along the depth.
OUTSPAN_KERNEL void read_line(const FactorSource& source, const Target& target, const BlockSum& sum, std::int64_t line,
                              std::int64_t pass, Word* to) {
  const std::int64_t count = target.passes.words * elements_in_word(target.arithmetic.element);
  if (target.arithmetic.element == Element::fp32)
    return source.read(sum, line, pass * count, count, reinterpret_cast<float*>(to));
  const auto [at, present] = source.find(0, line, pass * count, count);
  auto* const halves = reinterpret_cast<Bf16*>(to);
  if (source.numbers.bf16) {
    std::memcpy(halves, source.numbers.address(at), present * sizeof(Bf16));
  } else {
    Numbers{to, true}.write(0, present, reinterpret_cast<const float*>(source.numbers.address(at)));
  }
  std::fill(halves + present, halves + count, Bf16(0));
}

// Of a source that runs along the depth, which is transposed a few lines at a time.
template <int Width>
OUTSPAN_KERNEL void pack_turned(const FactorSource source, const Target target, const Share share) {
  constexpr int rows = std::min(Width, square_side);
  constexpr std::int64_t step = most_pass_words + 16;  // not a power of two, so the lines share no set of the cache
  alignas(64) Word staged[rows * step];
  const std::int64_t words = target.passes.words, count = words * elements_in_word(target.arithmetic.element);
  for (std::int64_t first = share.first_line; first < share.first_line + share.lines; first += Width) {
    Word* group = target.group_of(first, share.pass);
    for (const BlockProduct& product : target.products) {
      for (std::int64_t line = first; line < first + Width; line += rows) {
        for (std::int64_t i = 0; i < rows; ++i) {
          if (&product == target.products.data())
            source.fetch(target.blocks(), line + i + lines_ahead, share.pass * count, count);
          read_line(source, target, product.*target.side, line + i, share.pass, &staged[i * step]);
        }
        turn<rows>(staged, step, rows, words, group + line - first, Width);
      }
      target.scale<Width>(group);
      group += target.product_step;
    }
  }
}

// The words at one depth of a share's lines, in fp32 or bf16, of a source that runs along the lines.
OUTSPAN_KERNEL void read_words(const FactorSource& source, const BlockSum& sum, std::int64_t word, const Share share,
                               Element element, Word* to) {
  const std::int64_t first = share.first_line, count = share.lines;
  if (element == Element::fp32) return source.read(sum, word, first, count, reinterpret_cast<float*>(to));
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

// Those lines at every depth.
template <int Width>
OUTSPAN_KERNEL void pack_across(const FactorSource source, const Target target, const Share share) {
  const std::int64_t words = target.passes.words, groups = share.lines / Width;
  const std::int64_t each = elements_in_word(target.arithmetic.element);
  Word* starts[stage / Width];
  for (std::int64_t group = 0; group < groups; ++group)
    starts[group] = target.group_of(share.first_line + group * Width, share.pass);
  for (std::int64_t word = 0; word < words; ++word) {
    for (std::int64_t i = 0; i < each; ++i)
      source.fetch(target.blocks(), (share.pass * words + word) * each + i + runs_ahead, share.first_line, share.lines);
    for (std::size_t product = 0; product < target.products.size(); ++product) {
      alignas(64) std::byte staged[stage * sizeof(Word)];
      read_words(source, target.products[product].*target.side, share.pass * words + word, share,
                 target.arithmetic.element, reinterpret_cast<Word*>(staged));
      const std::int64_t offset = product * target.product_step + word * Width;
      for (std::int64_t group = 0; group < groups; ++group) {
        for (std::int64_t i = 0; i < Width; i += 16) __builtin_prefetch(starts[group] + offset + 32 + Width + i, 1);
        std::memcpy(starts[group] + offset, staged + group * Width * sizeof(Word), Width * sizeof(Word));
      }
    }
  }
  for (std::size_t product = 0; product < target.products.size(); ++product) {
    for (std::int64_t group = 0; group < groups; ++group)
      target.scale<Width>(starts[group] + product * target.product_step);
  }
}

// In groups of `Width` lines, whose words at each depth lie side by side.
template <int Width>
void pack_groups(const FactorSource& source, const Target& target) {
  const std::int64_t passes = target.passes.count, lines = target.lines.count;
  const std::int64_t lines_in_share = source.along_depth ? std::lcm<std::int64_t>(Width, few_lines) : stage;
  run_tasks(at::ceil_div(lines, lines_in_share) * passes, [&](std::int64_t task) {
    const std::int64_t first = task / passes * lines_in_share;
    const Share share{target.lines.first + first, std::min(lines_in_share, lines - first), task % passes};
    if (source.along_depth) return vectorised<pack_turned<Width>>(source, target, share);
    vectorised<pack_across<Width>>(source, target, share);
  });
}

void pack(std::int64_t width, const FactorSource& source, const Target& target) {
  static const std::map<std::int64_t, decltype(&pack_groups<8>)> by_width = {
      {6, pack_groups<6>}, {8, pack_groups<8>}, {16, pack_groups<16>}, {32, pack_groups<32>}};
  by_width.at(width)(source, target);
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

at::Tensor with_runs(const at::Tensor& factor, const Scheme& scheme) {
  if (scheme.parts > 1 && factor.scalar_type() != at::kFloat) return factor.to(at::kFloat).contiguous();
  return factor.stride(0) == 1 || factor.stride(1) == 1 ? factor : factor.contiguous();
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
                      .lines = {0, count * panel_columns},
                      .product_step = words * panel_columns,
                      .pass_step = passes.step * panel_columns,
                      .group_step = products * words * panel_columns};
  pack(arithmetic.shape.strip_columns, source, target);
  return panels;
}

Tiles in_tiles(const at::Tensor& factor, Lines lines, const Arithmetic& arithmetic, const Scheme& scheme,
               const at::Tensor& centre) {
  const Passes passes(factor.size(1), arithmetic, scheme);
  const std::int64_t rows = arithmetic.shape.rows;
  const std::int64_t depth = passes.total() * elements_in_word(arithmetic.element);
  const auto in_whole_lines = [&](const at::Tensor& memory, std::vector<RowScale> scales) {
    return Tiles{memory, 0, passes.step, rows * passes.total(), passes.total(), 1, std::move(scales)};
  };
  if (arithmetic.element == Element::int8) {
    // A line's padding meets zeros.
    ByteRows rows_in_bytes = rounded_to_bytes(factor.narrow(0, lines.first, lines.count), depth, centre);
    return in_whole_lines(rows_in_bytes.bytes, std::move(rows_in_bytes.scales));
  }
  const at::Tensor given = with_runs(factor, scheme);
  const bool is_ready = scheme.parts == 1 && !arithmetic.is_scaled() && given.is_contiguous() &&
                        given.scalar_type() == type_of(arithmetic.element) && depth == given.size(1);
  if (is_ready) return in_whole_lines(given.narrow(0, lines.first, lines.count), {});

  const FactorSource source(given, scheme);
  lines.count = at::round_up(lines.count, rows);
  const at::Tensor memory = at::empty({std::ssize(scheme.products), passes.count, lines.count, passes.step}, at::kInt);
  const Target target{.data = static_cast<Word*>(memory.data_ptr()),
                      .arithmetic = arithmetic,
                      .products = scheme.products,
                      .side = &BlockProduct::a,
                      .passes = passes,
                      .lines = lines,
                      .product_step = memory.stride(0),
                      .pass_step = memory.stride(1),
                      .group_step = rows * passes.step};
  pack(rows, source, target);
  return {memory, target.product_step, target.pass_step, target.group_step, 1, rows};
}

}  // namespace outspan
