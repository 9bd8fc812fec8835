#include "core/engine/kernels/products/product.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>

#include <atomic>
#include <mutex>

#include "core/engine/kernels/cpu.h"
#include "core/engine/kernels/functions.h"

// A task multiplies a block of rows by one panel, which stays in the second-level cache while the rows pass by.

namespace outspan {
namespace {

constexpr std::int64_t most_block_rows = 384;
constexpr std::int64_t least_halved_side = 384;

Element element_of(at::ScalarType type) {
  return type == at::kFloat ? Element::fp32 : type == at::kBFloat16 ? Element::bf16 : Element::int8;
}

const Arithmetic& arithmetic_of(at::ScalarType type) {
  return *fastest_arithmetic(element_of(type));
}

const Scheme& scheme_of(const at::Tensor& panels) {
  return panels.size(1) > 1 ? strassen_scheme : whole_scheme;
}

const Scheme& scheme_for(at::ScalarType type, std::int64_t shortest_side) {
  return type == at::kFloat && shortest_side >= least_halved_side ? strassen_scheme : whole_scheme;
}

// Rows of the left factor. They are packed just before their turn and freed after it, so they stay in the cache.
struct RowBlock {
  Lines rows;
  std::once_flag packed;
  Tiles tiles;
  std::atomic<std::int64_t> panels_done;
};

struct Product {
  const Arithmetic& arithmetic;
  std::span<const Word> panels;
  Passes passes;
  std::int64_t rows, out;
  Numbers result, slopes;
  const float *bias, *steps, *sums;  // each goes on for a panel's width past `out`; the last two may be null
  bool gelu;
};

// One tile's place in one block of the result.
struct Place {
  std::int64_t row, rows, column, columns;
};

template <const Scheme& Cut>
OUTSPAN_KERNEL Place place_of(const Product& it, int block, std::int64_t row, std::int64_t rows, std::int64_t panel) {
  const std::int64_t top = row + block / 2 * Cut.part_of(it.rows);
  const std::int64_t left = panel * panel_columns + block % 2 * Cut.part_of(it.out);
  const std::int64_t columns = std::min({panel_columns, Cut.part_of(it.out) - panel * panel_columns, it.out - left});
  return {top, std::min(rows, it.rows - top), left, columns};
}

OUTSPAN_KERNEL void prefetch(const Numbers numbers, std::int64_t out, const Place place) {
  for (std::int64_t row = place.row; numbers.data && row < place.row + place.rows; ++row) {
    const char* const run = numbers.address(row * out + place.column);
    for (int line = 0; line < (numbers.bf16 ? 2 : 4); ++line) __builtin_prefetch(run + 64 * line, 1);
  }
}

OUTSPAN_KERNEL void write(const Numbers numbers, std::int64_t first, std::int64_t count, const float* values) {
  if (count == panel_columns) return numbers.write(first, panel_columns, values);  // a known count needs no loop
  numbers.write(first, count, values);
}

OUTSPAN_KERNEL void finish_row(const Product& it, float (&values)[panel_columns], std::int64_t row, const Place place) {
  if (it.slopes.data) {
    alignas(64) float slopes[panel_columns];
    for (int i = 0; i < panel_columns; ++i) {
      const float share = normal_share(values[i]);
      slopes[i] = share + values[i] * normal_density(values[i]);
      values[i] *= share;
    }
    write(it.slopes, row * it.out + place.column, place.columns, slopes);
  } else if (it.gelu) {
    for (float& value : values) value *= normal_share(value);
  }
  write(it.result, row * it.out + place.column, place.columns, values);
}

// Adds up what each of the scheme's products gave for one tile, `step` apart in `sums`.
template <const Scheme& Cut, int Block = 0>
OUTSPAN_KERNEL void finish_tile(const Product& it, const RowBlock& left, std::int64_t row, std::int64_t rows,
                                std::int64_t panel, const float* const tile, std::int64_t step) {
  const Place place = place_of<Cut>(it, Block, row, rows, panel);
  const float* sums = tile;
  constexpr std::size_t products = Cut.products.size();
  const float* const bias = it.bias + place.column;
  for (std::int64_t r = 0; r < place.rows; ++r, sums += panel_columns) {
    alignas(64) float values[panel_columns];
    if (products == 1 && it.steps) {
      const RowScale scale = left.tiles.scales[row - left.rows.first + r];
      const float* const steps = it.steps + place.column;
      const float* const weight_sums = it.sums + place.column;
      for (int i = 0; i < panel_columns; ++i)
        values[i] = sums[i] * steps[i] * scale.step + (scale.least * weight_sums[i] + bias[i]);
    } else {
      for (int i = 0; i < panel_columns; ++i) {
        float sum = bias[i];
#pragma GCC unroll 7
        for (std::size_t product = 0; product < products; ++product) {
          const float sign = Cut.products[product].into[Block];
          if (sign != 0) sum += sign * sums[product * step + i];
        }
        values[i] = sum;
      }
    }
    finish_row(it, values, place.row + r, place);
  }
  if constexpr (Block + 1 < Cut.parts * Cut.parts) finish_tile<Cut, Block + 1>(it, left, row, rows, panel, tile, step);
}

// `sums` has room for [products, rows + 1, 64].
template <const Scheme& Cut>
OUTSPAN_KERNEL void multiply_panel(const Product it, const RowBlock* left, std::int64_t panel, float* sums) {
  constexpr std::int64_t products = std::ssize(Cut.products);
  constexpr int blocks = Cut.parts * Cut.parts;
  const Tiles& a = left->tiles;
  const auto* const tiles = static_cast<const Word*>(a.memory.data_ptr());
  const std::int64_t first = left->rows.first, end = first + left->rows.count;
  const Passes passes = it.passes;
  const std::int64_t tile_height = it.arithmetic.shape.rows, strip = it.arithmetic.shape.strip_columns;
  const std::int64_t sums_step = (end - first + 1) * panel_columns;
  const std::size_t share = passes.step * panel_columns / at::ceil_div(end - first, tile_height);
  for (std::int64_t product = 0; product < products; ++product) {
    for (std::int64_t pass = 0; pass < passes.count; ++pass) {
      const auto b =
          it.panels.subspan(((panel * products + product) * passes.count + pass) * passes.step * panel_columns);
      auto ahead = b.subspan(passes.step * panel_columns);
      const bool is_last = product == products - 1 && pass == passes.count - 1;
      const Word* tile = tiles + product * a.product_step + pass * a.pass_step;
      for (std::int64_t row = first; row < end; row += tile_height, tile += a.tile_step) {
        const std::int64_t rows = std::min(tile_height, end - row);
        float* const own = sums + (products * passes.count > 1 ? (row - first) * panel_columns : 0);
        for (int block = 0; is_last && block < blocks; ++block) {
          prefetch(it.result, it.out, place_of<Cut>(it, block, row, rows, panel));
          prefetch(it.slopes, it.out, place_of<Cut>(it, block, row, rows, panel));
        }
        const auto next = ahead.first(std::min(share, ahead.size()));
        ahead = ahead.subspan(next.size());
        it.arithmetic.multiply({tile, a.row_step, a.word_step, b.data(), strip, passes.step * strip,
                                own + product * sums_step, panel_columns, rows, panel_columns, passes.words, pass > 0,
                                next});
        if (is_last) finish_tile<Cut>(it, *left, row, rows, panel, own, sums_step);
      }
    }
  }
}

// Empty if `row` is undefined.
std::vector<float> padded_row(const at::Tensor& row) {
  if (!row.defined()) return {};
  std::vector<float> values(row.numel() + panel_columns);
  numbers_of(row.to(at::kFloat).contiguous()).read(0, row.numel(), values.data());
  return values;
}

const float* or_null(const std::vector<float>& values) {
  return values.empty() ? nullptr : values.data();
}

}  // namespace

bool has_own_products(at::ScalarType type) {
  if (type == at::kFloat) return instructions().avx2;
  // AMX multiplies several times as fast as vectors do, and oneDNN uses it.
  return (type == at::kBFloat16 || type == at::kChar) && fastest_arithmetic(element_of(type)) && !instructions().amx;
}

at::Tensor times_panels(const at::Tensor& x, const at::Tensor& panels, std::int64_t out, const Finish& finish,
                        const at::Tensor& centre) {
  const Arithmetic& arithmetic = arithmetic_of(panels.scalar_type());
  const Scheme& scheme = scheme_of(panels);
  const Passes passes(x.size(1), arithmetic, scheme);
  TORCH_CHECK(x.dim() == 2 && passes.total() == panels.size(2), "the factors' sizes differ");
  at::Tensor result = at::empty({x.size(0), out}, finish.type);
  if (result.numel() == 0) return result;
  auto [bias, steps, sums] = std::array{padded_row(finish.bias), padded_row(finish.steps), padded_row(finish.sums)};
  bias.resize(out + panel_columns);
  const Product product{arithmetic,
                        {static_cast<const Word*>(panels.data_ptr()), panels.nbytes() / sizeof(Word)},
                        passes,
                        x.size(0),
                        out,
                        numbers_of(result),
                        numbers_of(finish.slopes),
                        bias.data(),
                        or_null(steps),
                        or_null(sums),
                        finish.gelu};

  // Few panels would give each thread too few tasks.
  const std::int64_t threads = threads_at_hand();
  const std::int64_t rows = scheme.part_of(x.size(0));
  const std::int64_t wanted = threads > 1 ? 8 * threads : 1;
  const std::int64_t cuts =
      std::max(at::ceil_div(x.size(0), most_block_rows),
               std::min(at::ceil_div(wanted, panels.size(0)), rows / (8 * arithmetic.shape.rows)));
  const std::int64_t block_rows = at::round_up(at::ceil_div(rows, cuts), arithmetic.shape.rows);
  std::vector<RowBlock> blocks(at::ceil_div(rows, block_rows));
  const auto packed = [&, given = with_runs(x, scheme)](std::int64_t index) {
    RowBlock& block = blocks[index];
    std::call_once(block.packed, [&] {
      block.rows = {index * block_rows, std::min(block_rows, rows - index * block_rows)};
      block.tiles = in_tiles(given, block.rows, arithmetic, scheme, centre);
    });
    return &block;
  };
  // Threads without a block of their own help to pack, in place of waiting.
  for (std::int64_t index = 0; std::ssize(blocks) < threads && index < std::ssize(blocks); ++index) packed(index);
  run_blocks(std::ssize(blocks), panels.size(0), [&](std::int64_t index, std::int64_t first, std::int64_t end) {
    RowBlock* const block = packed(index);
    const at::Tensor room = at::empty({panels.size(1), block_rows + 1, panel_columns}, at::kFloat);
    for (std::int64_t panel = first; panel < end; ++panel) {
      if (scheme.parts > 1) {
        vectorised<multiply_panel<strassen_scheme>>(product, block, panel, room.data_ptr<float>());
      } else {
        vectorised<multiply_panel<whole_scheme>>(product, block, panel, room.data_ptr<float>());
      }
    }
    const std::int64_t done = block->panels_done += end - first;
    if (done == panels.size(0)) block->tiles = {};
  });
  return result;
}

at::Tensor times_transpose(const at::Tensor& a, const at::Tensor& b, const Finish& finish) {
  if (b.size(1) == 0) return at::zeros({a.size(0), b.size(0)}, finish.type);
  const Scheme& scheme = scheme_for(finish.type, std::min({a.size(0), b.size(0), b.size(1)}));
  return times_panels(a, in_panels(b, arithmetic_of(finish.type), scheme), b.size(0), finish);
}

at::Tensor prepacked_matrix(const at::Tensor& weight) {
  const at::ScalarType type = weight.scalar_type();
  const Scheme& scheme = scheme_for(type, std::min(weight.size(0), weight.size(1)));
  const bool fits = weight.is_cpu() && has_own_products(type) && weight.size(0) % (scheme.parts * panel_columns) == 0;
  return fits ? in_panels(weight, arithmetic_of(type), scheme) : weight;
}

std::int64_t prepacked_outputs(const at::Tensor& panels) {
  return panels.size(0) * panel_columns * scheme_of(panels).parts;
}

}  // namespace outspan
