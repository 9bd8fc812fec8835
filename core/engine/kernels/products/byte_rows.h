#pragma once

#include <ATen/core/Tensor.h>

// Rounds the left factor of a product in int8.

namespace outspan {

// A row's value is about least + step × its byte.
struct RowScale {
  float least;
  float step;
};

struct ByteRows {
  at::Tensor bytes;  // [rows, width]; those past the factor's own width are not set
  std::vector<RowScale> scales;
};

// If `centre` is defined, it is a contiguous row in fp32, which is first subtracted from each.
ByteRows rounded_to_bytes(const at::Tensor& factor, std::int64_t width, const at::Tensor& centre);

}  // namespace outspan
