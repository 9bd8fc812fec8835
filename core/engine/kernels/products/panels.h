#pragma once

#include <ATen/core/Tensor.h>

#include "core/engine/kernels/products/byte_rows.h"
#include "core/engine/kernels/products/scheme.h"
#include "core/engine/kernels/products/tiles.h"

// Lays out the two factors of a product in the order in which tiles read them. A factor is given as [lines, depth],
// where `depth` is the inner dimension; it may be a transposed view.

namespace outspan {

constexpr std::int64_t panel_columns = 64;

// How one part's depth is cut. It is padded with zeros, so that all passes are equal.
struct Passes {
  Passes(std::int64_t depth, const Arithmetic& arithmetic, const Scheme& scheme);
  std::int64_t total() const { return count * step; }

  std::int64_t count, words;
  std::int64_t step;  // a pass's words and notes
};

// The right factor: [panels, scheme's products, the passes' total, 64 lines × elements in a word]. Within a pass, one
// strip of a panel follows the other.
at::Tensor in_panels(const at::Tensor& factor, const Arithmetic& arithmetic, const Scheme& scheme);

// The left factor: for each of the scheme's products and each pass, tiles of the arithmetic's rows.
struct Tiles {
  at::Tensor memory;
  std::int64_t product_step, pass_step, tile_step, row_step, word_step;  // in words
  std::vector<RowScale> scales;                                          // in int8, one for each line
};

// Some of the lines of each of a scheme's parts.
struct Lines {
  std::int64_t first, count;
};

// The factor in a form that this scheme can read. In another, each call of in_tiles() would copy all of it.
at::Tensor with_runs(const at::Tensor& factor, const Scheme& scheme);

// Only int8 takes a `centre`; see rounded_to_bytes().
Tiles in_tiles(const at::Tensor& factor, Lines lines, const Arithmetic& arithmetic, const Scheme& scheme,
               const at::Tensor& centre = {});

}  // namespace outspan
