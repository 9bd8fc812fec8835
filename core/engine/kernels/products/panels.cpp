#include "core/engine/kernels/products/panels.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>

#include <cstring>

#include "core/engine/kernels/products/words.h"

namespace outspan {
namespace {

constexpr std::int64_t stage = 192;  // numbers that are converted at once; a multiple of a tile's rows and of a panel

// A factor as it lies in memory, where a run of neighbours follows either its depth or its lines.
struct Source {
  Source(const at::Tensor& factor, const Scheme& scheme)
      : along_depth(factor.stride(1) == 1),
        numbers(numbers_of(factor)),
        runs(factor.size(along_depth ? 0 : 1)),
        length(factor.size(along_depth ? 1 : 0)),
        step(factor.stride(along_depth ? 0 : 1)),
        part_runs(scheme.part_of(runs)),
        part_length(scheme.part_of(length)) {}

  // Where numbers `first` to `first + count` of one run of a block begin, and how many lie within the block's edges.
  OUTSPAN_KERNEL std::pair<std::int64_t, std::int64_t> find(int block, std::int64_t run, std::int64_t first,
                                                            std::int64_t count) const {
    const std::int64_t row = run + (along_depth ? block / 2 : block % 2) * part_runs;
    const std::int64_t column = first + (along_depth ? block % 2 : block / 2) * part_length;
    const std::int64_t left = run < part_runs && row < runs ? std::min(part_length - first, length - column) : 0;
    const std::int64_t present = std::clamp<std::int64_t>(left, 0, count);
    // The processor does not foresee steps from run to run.
    for (std::int64_t i = 0; i < present && !along_depth; i += 16)
      __builtin_prefetch(numbers.address((row + 8) * step + column + i));
    return {row * step + column, present};
  }

  // Past a block's edges its numbers are zero. Only fp32 is cut into blocks that are added.
  OUTSPAN_KERNEL void read(const BlockSum& sum, std::int64_t run, std::int64_t first, std::int64_t count,
                           float* __restrict to) const {
    const auto [at, present] = find(sum.first, run, first, count);
    const auto [second_at, added] = find(sum.second, run, first, sum.sign != 0 ? count : 0);
    const std::int64_t both = std::min(present, added);
    const auto* const one = reinterpret_cast<const float*>(numbers.address(at));
    const auto* const other = reinterpret_cast<const float*>(numbers.address(second_at));
    const float sign = sum.sign;
    across(both, [&](std::int64_t i, int) OUTSPAN_INLINED { to[i] = one[i] + sign * other[i]; });
    if (both < present) numbers.read(at + both, present - both, to + both);
    std::fill(to + present, to + count, 0.F);
    for (std::int64_t i = both; i < added; ++i) to[i] += sign * other[i];
  }

  bool along_depth;
  Numbers numbers;
  std::int64_t runs, length, step, part_runs, part_length;
};

// Where packed words go.
struct Target {
  Word* data;
  bool bf16;
  std::span<const BlockProduct> products;
  BlockSum BlockProduct::* side;
  std::int64_t words, product_step, group_step;  // a group is a tile or a panel
};

OUTSPAN_KERNEL void read_line(const Source& source, const BlockSum& sum, std::int64_t line, bool bf16,
                              std::int64_t words, Word* to) {
  if (!bf16) return source.read(sum, line, 0, words, reinterpret_cast<float*>(to));
  const std::int64_t depth = 2 * words;
  for (std::int64_t first = 0; first < depth; first += stage) {
    alignas(64) float values[stage];
    const std::int64_t count = std::min(stage, depth - first);
    source.read(sum, line, first, count, values);
    Numbers{to, bf16}.write(first, count, values);
  }
}

// Each line's words side by side.
OUTSPAN_KERNEL void pack_lines(const Source source, const Target target, std::int64_t first, std::int64_t end) {
  for (std::int64_t line = first; line < end; ++line) {
    Word* to = target.data + line * target.words;
    for (const BlockProduct& product : target.products) {
      read_line(source, product.*target.side, line, target.bf16, target.words, to);
      to += target.product_step;
    }
  }
}

// A panel of a source that runs along the depth, which is transposed 16 lines at a time.
OUTSPAN_KERNEL void pack_turned(const Source source, const Target target, std::int64_t panel) {
  constexpr std::int64_t lines = 16;
  const std::int64_t step = target.words + lines;  // unequal to a power of two, so the lines share no set of the cache
  std::vector<Word> staged(lines * step);
  for (std::int64_t column = 0; column < panel_columns; column += lines) {
    Word* to = target.data + panel * target.group_step + column;
    for (const BlockProduct& product : target.products) {
      for (std::int64_t i = 0; i < lines; ++i) {
        read_line(source, product.*target.side, panel * panel_columns + column + i, target.bf16, target.words,
                  &staged[i * step]);
      }
      for (std::int64_t word = 0; word < target.words; ++word) {
#pragma GCC unroll 16
        for (std::int64_t i = 0; i < lines; ++i)
          std::memcpy(&to[word * panel_columns + i], &staged[i * step + word], sizeof(Word));
      }
      to += target.product_step;
    }
  }
}

// The words at one depth of lines `first` to `first + count`, of a source that runs along the lines.
OUTSPAN_KERNEL void read_words(const Source& source, const BlockSum& sum, std::int64_t word, bool bf16,
                               std::int64_t first, std::int64_t count, Word* to) {
  if (!bf16) return source.read(sum, word, first, count, reinterpret_cast<float*>(to));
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
OUTSPAN_KERNEL void pack_groups(const Source source, const Target target, std::int64_t first, std::int64_t end) {
  const std::int64_t count = end - first;
  for (std::int64_t word = 0; word < target.words; ++word) {
    Word* to = target.data + first / Width * target.group_step + word * Width;
    for (const BlockProduct& product : target.products) {
      alignas(64) std::byte staged[stage * sizeof(Word)];
      read_words(source, product.*target.side, word, target.bf16, first, count, reinterpret_cast<Word*>(staged));
      for (std::int64_t group = 0; group < count / Width; ++group)
        std::memcpy(to + group * target.group_step, staged + group * Width * sizeof(Word), Width * sizeof(Word));
      to += target.product_step;
    }
  }
}

OUTSPAN_KERNEL RowScale round_row(const float* __restrict row, std::uint8_t* __restrict bytes, std::int64_t width) {
  alignas(64) std::array<float, row_lanes> lows;
  lows.fill(row[0]);
  alignas(64) std::array<float, row_lanes> highs = lows;
  across(width, [&](std::int64_t i, int lane) OUTSPAN_INLINED {
    lows[lane] = row[i] < lows[lane] ? row[i] : lows[lane];
    highs[lane] = row[i] > highs[lane] ? row[i] : highs[lane];
  });
  const float least = std::ranges::min(lows);
  const float step = std::max((std::ranges::max(highs) - least) / 255, 1e-30F);
  const float inverse = 1 / step;
  // Adding 2^23 rounds to a whole number, which lands in the low bits.
  across(width, [&](std::int64_t i, int) OUTSPAN_INLINED {
    bytes[i] = static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>((row[i] - least) * inverse + 0x1p23F));
  });
  return {least, step};
}

// A line's padding is left as it is, since it meets zeros.
OUTSPAN_KERNEL void round_lines(const Source source, const Target target, RowScale* scales, std::int64_t first,
                                std::int64_t end) {
  std::vector<float> values(source.length);
  for (std::int64_t line = first; line < end; ++line) {
    source.numbers.read(line * source.step, source.length, values.data());
    auto* const bytes = reinterpret_cast<std::uint8_t*>(target.data + line * target.words);
    scales[line] = round_row(values.data(), bytes, source.length);
  }
}

at::Tensor with_runs(const at::Tensor& factor, const Scheme& scheme) {
  if (scheme.parts > 1 && factor.scalar_type() != at::kFloat) return factor.to(at::kFloat).contiguous();
  return factor.stride(0) == 1 || factor.stride(1) == 1 ? factor : factor.contiguous();
}

at::ScalarType type_of(Element element) {
  return element == Element::fp32 ? at::kFloat : element == Element::bf16 ? at::kBFloat16 : at::kChar;
}

}  // namespace

std::int64_t words_in(std::int64_t depth, Element element, const Scheme& scheme) {
  return at::round_up(at::ceil_div(scheme.part_of(depth), elements_in_word(element)), tile_word_unit);
}

at::Tensor in_panels(const at::Tensor& factor, Element element, const Scheme& scheme) {
  const std::int64_t words = words_in(factor.size(1), element, scheme);
  const std::int64_t count = at::ceil_div(scheme.part_of(factor.size(0)), panel_columns);
  if (element == Element::int8) {
    const at::Tensor padded =
        at::constant_pad_nd(factor, {0, 4 * words - factor.size(1), 0, count * panel_columns - factor.size(0)});
    return padded.contiguous().view(at::kInt).view({count, 1, panel_columns, words}).mT().contiguous().view(at::kChar);
  }
  const std::int64_t products = std::ssize(scheme.products);
  at::Tensor panels = at::empty({count, products, words, panel_columns * elements_in_word(element)}, type_of(element));
  const at::Tensor given = with_runs(factor, scheme);
  const Source source(given, scheme);
  const Target target{static_cast<Word*>(panels.data_ptr()),
                      element == Element::bf16,
                      scheme.products,
                      &BlockProduct::b,
                      words,
                      words * panel_columns,
                      products * words * panel_columns};
  if (source.along_depth) {
    run_tasks(count, [&](std::int64_t panel) { vectorised<pack_turned>(source, target, panel); });
  } else {
    run_ranges(count * panel_columns, stage, [&](std::int64_t first, std::int64_t end) {
      vectorised<pack_groups<panel_columns>>(source, target, first, end);
    });
  }
  return panels;
}

Tiles in_tiles(const at::Tensor& factor, Element element, const Scheme& scheme) {
  const at::Tensor given = element == Element::int8 ? factor.contiguous() : with_runs(factor, scheme);
  const Source source(given, scheme);
  const std::int64_t words = words_in(given.size(1), element, scheme);
  const std::int64_t lines = at::round_up(scheme.part_of(given.size(0)), tile_rows);
  Tiles tiles{given, lines * words, tile_rows * words, words, 1};
  const bool is_ready = scheme.parts == 1 && given.scalar_type() == type_of(element) && given.is_contiguous() &&
                        words * elements_in_word(element) == given.size(1);
  if (is_ready) return tiles;

  tiles.memory = at::empty({std::ssize(scheme.products), lines, words}, at::kInt);
  const Target target{static_cast<Word*>(tiles.memory.data_ptr()),
                      element == Element::bf16,
                      scheme.products,
                      &BlockProduct::a,
                      words,
                      tiles.product_step,
                      tiles.tile_step};
  constexpr std::int64_t share = 24;
  if (element == Element::int8) {
    tiles.scales.resize(given.size(0));
    run_ranges(given.size(0), share, [&](std::int64_t first, std::int64_t end) {
      vectorised<round_lines>(source, target, tiles.scales.data(), first, end);
    });
  } else if (source.along_depth) {
    run_ranges(lines, share,
               [&](std::int64_t first, std::int64_t end) { vectorised<pack_lines>(source, target, first, end); });
  } else {
    std::tie(tiles.row_step, tiles.word_step) = std::pair(1, tile_rows);
    run_ranges(lines, stage, [&](std::int64_t first, std::int64_t end) {
      vectorised<pack_groups<tile_rows>>(source, target, first, end);
    });
  }
  return tiles;
}

}  // namespace outspan
