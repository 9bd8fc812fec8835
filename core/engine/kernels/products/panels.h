#pragma once

#include <ATen/core/Tensor.h>

#include "core/engine/kernels/products/scheme.h"
#include "core/engine/kernels/products/tiles.h"

// Lays out the two factors of a product in the order in which tiles read them. A factor is given as [lines, depth],
// where `depth` is the inner dimension; it may be a transposed view.

namespace outspan {

constexpr std::int64_t panel_columns = 64;

// Words along one part's depth, padded with zeros.
std::int64_t words_in(std::int64_t depth, Element element, const Scheme& scheme);

// The right factor, in the element's type: [panels, scheme's products, words, 64 lines × elements in a word].
at::Tensor in_panels(const at::Tensor& factor, Element element, const Scheme& scheme);

// A row's value is about least + step × its byte.
struct RowScale {
  float least;
  float step;
};

// The left factor: for each of the scheme's products, tiles of `tile_rows` lines.
struct Tiles {
  at::Tensor memory;
  std::int64_t product_step, tile_step, row_step, word_step;  // in words
  std::vector<RowScale> scales;                               // in int8, one for each line
};

Tiles in_tiles(const at::Tensor& factor, Element element, const Scheme& scheme);

}  // namespace outspan
