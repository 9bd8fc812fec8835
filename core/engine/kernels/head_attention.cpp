#include "core/engine/kernels/head_attention.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/engine/kernels/small_product.h"

// Queries go through in blocks. A block's scores are held as [key, query], so each vector lane follows one query and
// a softmax needs no sum across lanes. Loops over a block have a fixed count, which is what lets -O2 vectorise them.

namespace outspan {
namespace {

constexpr int block = product_columns;

std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

// Zeroed matrices in memory that the thread keeps from one head to the next.
class Scratch {
 public:
  MatrixView matrix(std::int64_t rows, std::int64_t columns) {
    thread_local std::vector<std::vector<float>> buffers;
    if (used_ == buffers.size()) buffers.emplace_back();
    std::vector<float>& buffer = buffers[used_++];
    buffer.assign(rows * columns + 16, 0);
    const auto past_line = reinterpret_cast<std::uintptr_t>(buffer.data()) % 64 / sizeof(float);
    return {buffer.data() + 16 - past_line, rows, columns};
  }
  // [L, D], padded to whole blocks.
  MatrixView matrix(const Head& head) { return matrix(round_up(head.length, block), round_up(head.width, block)); }

 private:
  std::size_t used_ = 0;
};

OUTSPAN_KERNEL MatrixView load(const Head& head, const HeadRows& from, Scratch* scratch, float scale) {
  const MatrixView to = scratch->matrix(head);
  for (std::int64_t row = 0; row < head.length; ++row)
    from.numbers.read(row * from.stride, head.width, to.row(row), scale);
  return to;
}

OUTSPAN_KERNEL void store(const Head& head, const MatrixView& from, const HeadRows& to, float scale) {
  for (std::int64_t row = 0; row < head.length; ++row)
    to.numbers.write(row * to.stride, head.width, from.row(row), scale);
}

// table [key, query] = keys times the transpose of a block of queries. `turned` is room for that transpose.
void against_block(const MatrixView& keys, const MatrixView& queries, const MatrixView& turned,
                   const MatrixView& table) {
  for (std::int64_t column = 0; column < turned.rows; ++column) {
    for (int query = 0; query < block; ++query) turned.row(column)[query] = queries.row(query)[column];
  }
  small_product(keys, turned, table);
}

// For x <= 0, within 3e-7 of its value. Below -40 it is zero, so that no product of it is a slow denormal.
[[gnu::always_inline]] inline float exponential(float x) {
  constexpr float shift = 0x1.8p23F;  // adding it rounds to a whole number, which lands in the low bits
  const float shifted = x * 1.44269504F + shift;
  const float r = x - (shifted - shift) * 0.693359375F + (shifted - shift) * 2.12194440e-4F;
  const float series = 1 + r * (1 + r * (0.5F + r * (1.F / 6 + r * (1.F / 24 + r * (1.F / 120 + r * (1.F / 720))))));
  const auto bits = std::bit_cast<std::uint32_t>(series) + (std::bit_cast<std::uint32_t>(shifted) << 23);
  return std::bit_cast<float>(bits & -static_cast<std::uint32_t>(x > -40));
}

// Down each column's first `length` rows. The rows below belong to keys of zeros, and stay zero.
OUTSPAN_KERNEL void softmax(float* __restrict table, std::int64_t length) {
  float largest[block];
  float sum[block] = {};
  std::copy_n(table, block, largest);
  float* const end = table + length * block;
  for (float* row = table; row < end; row += block) {
    for (int i = 0; i < block; ++i) largest[i] = row[i] > largest[i] ? row[i] : largest[i];
  }
  for (float* row = table; row < end; row += block) {
    for (int i = 0; i < block; ++i) sum[i] += row[i] = exponential(row[i] - largest[i]);
  }
  for (float& total : sum) total = 1 / total;
  for (float* row = table; row < end; row += block) {
    for (int i = 0; i < block; ++i) row[i] *= sum[i];
  }
}

OUTSPAN_KERNEL void drop_shares(const Head& head, std::int64_t first_query, const float* __restrict shares,
                                float* __restrict dropped) {
  const DropoutMask mask(head.dropout);
  for (std::int64_t key = 0; key < head.length; ++key, shares += block, dropped += block) {
    const auto first = static_cast<std::uint32_t>(head.first_score + key * head.length + first_query);
    for (int i = 0; i < block; ++i) dropped[i] = shares[i] * mask(first + i);
  }
}

// Turns the gradient of the dropped shares into that of the scores, in place.
OUTSPAN_KERNEL void softmax_backward(const float* __restrict shares, const float* __restrict dropped,
                                     float* __restrict grads, std::int64_t length) {
  float mean[block] = {};
  for (std::int64_t at = 0; at < length * block; at += block) {
    for (int i = 0; i < block; ++i) mean[i] += grads[at + i] *= dropped[at + i];
  }
  for (std::int64_t at = 0; at < length * block; at += block) {
    for (int i = 0; i < block; ++i) grads[at + i] -= shares[at + i] * mean[i];
  }
}

// What both passes begin with: a block's attention shares, before and after dropout.
struct Shares {
  Shares(const Head& shape, const Qkv& input, Scratch& scratch)
      : head(shape),
        scale(1 / std::sqrt(static_cast<float>(head.width))),
        queries(vectorised<load>(head, input.queries, &scratch, scale)),
        keys(vectorised<load>(head, input.keys, &scratch, 1.F).block(0, round_up(head.length, product_rows))),
        values(vectorised<load>(head, input.values, &scratch, 1.F).block(0, keys.rows)),
        turned(scratch.matrix(keys.columns, block)),
        whole(scratch.matrix(keys.rows, block)),
        dropped(head.dropout.rate > 0 ? scratch.matrix(keys.rows, block) : whole) {}

  void compute(std::int64_t first_query) const {
    against_block(keys, queries.block(first_query, block), turned, whole);
    vectorised<softmax>(whole.data, head.length);
    if (head.dropout.rate > 0) vectorised<drop_shares>(head, first_query, whole.data, dropped.data);
  }

  const Head& head;
  float scale;
  MatrixView queries, keys, values, turned, whole, dropped;
};

}  // namespace

void attend_head(const Head& head, const Qkv& input, const HeadRows& output) {
  Scratch scratch;
  const Shares shares(head, input, scratch);
  const MatrixView contexts = scratch.matrix(head);
  for (std::int64_t first = 0; first < head.length; first += block) {
    shares.compute(first);
    small_product(shares.dropped.transposed(), shares.values, contexts.block(first, block));
  }
  vectorised<store>(head, contexts, output, 1.F);
}

void attend_head_backward(const Head& head, const Qkv& input, const HeadRows& grad, const Qkv& gradient) {
  Scratch scratch;
  const Shares shares(head, input, scratch);
  const MatrixView contexts = vectorised<load>(head, grad, &scratch, 1.F);  // from here on, each matrix is a gradient
  const MatrixView queries = scratch.matrix(head);
  const MatrixView keys = scratch.matrix(shares.keys.rows, shares.keys.columns);
  const MatrixView values = scratch.matrix(keys.rows, keys.columns);
  const MatrixView scores = scratch.matrix(keys.rows, block);
  for (std::int64_t first = 0; first < head.length; first += block) {
    shares.compute(first);
    small_product(shares.dropped, contexts.block(first, block), values, /*add=*/true);
    against_block(shares.values, contexts.block(first, block), shares.turned, scores);
    vectorised<softmax_backward>(shares.whole.data, shares.dropped.data, scores.data, head.length);
    small_product(scores, shares.queries.block(first, block), keys, /*add=*/true);
    small_product(scores.transposed(), shares.keys, queries.block(first, block));
  }
  vectorised<store>(head, queries, gradient.queries, shares.scale);
  vectorised<store>(head, keys, gradient.keys, 1.F);
  vectorised<store>(head, values, gradient.values, 1.F);
}

}  // namespace outspan
