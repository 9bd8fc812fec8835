#include "core/engine/kernels/head_attention.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "core/engine/kernels/functions.h"
#include "core/engine/kernels/products/small_product.h"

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
void against_block(const Head& head, const MatrixView& keys, const MatrixView& queries, const MatrixView& turned,
                   const MatrixView& table) {
  for (std::int64_t column = 0; column < turned.rows; ++column) {
    for (int query = 0; query < block; ++query) turned.row(column)[query] = queries.row(query)[column];
  }
  small_product(*head.arithmetic, keys, turned, table);
}

// Down each column's first `length` rows. The rows below belong to keys of zeros, and stay zero.
OUTSPAN_KERNEL void softmax(float* __restrict table, std::int64_t length) {
  alignas(64) float largest[block];
  alignas(64) float sum[block] = {};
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

// The keys that a block of queries meets, as rows of a [key, query] table.
struct Band {
  Band(const Head& head, std::int64_t query) : first_query(query), keys(head.length) {
    if (head.reach == 0) return;
    first_key = std::max<std::int64_t>(0, query - head.reach) / product_rows * product_rows;
    keys = std::min(head.length, round_up(query + block + head.reach, product_rows)) - first_key;
  }
  // Those keys' rows of a matrix that has a row for every key, and the same number of a table's.
  MatrixView keys_of(const MatrixView& matrix) const { return matrix.block(first_key, round_up(keys, product_rows)); }
  MatrixView part_of(const MatrixView& table) const { return table.block(0, round_up(keys, product_rows)); }

  std::int64_t first_query;
  std::int64_t first_key = 0;
  std::int64_t keys;
};

OUTSPAN_KERNEL void hide_far_keys(const Band& band, std::int64_t reach, float* __restrict scores) {
  const auto farthest = static_cast<int>(reach);
  for (std::int64_t key = 0; key < band.keys; ++key, scores += block) {
    const auto distance = static_cast<int>(band.first_query - band.first_key - key);
    for (int i = 0; i < block; ++i) scores[i] = std::abs(distance + i) > farthest ? -1e30F : scores[i];
  }
}

OUTSPAN_KERNEL void drop_shares(const Head& head, const Band& band, const float* __restrict shares,
                                float* __restrict dropped) {
  const DropoutMask mask(head.dropout);
  const ShareNumbers numbers = head.numbers;
  alignas(64) std::uint32_t of_query[block];
  for (int i = 0; i < block; ++i) of_query[i] = numbers.first + (band.first_query + i) * numbers.query_step;
  for (std::int64_t key = 0; key < band.keys; ++key, shares += block, dropped += block) {
    const auto of_key = static_cast<std::uint32_t>((band.first_key + key) * numbers.key_step);
    for (int i = 0; i < block; ++i) dropped[i] = shares[i] * mask(of_key + of_query[i]);
  }
}

// Turns the gradient of the dropped shares into that of the scores, in place.
OUTSPAN_KERNEL void softmax_backward(const float* __restrict shares, const float* __restrict dropped,
                                     float* __restrict grads, std::int64_t length) {
  alignas(64) float mean[block] = {};
  for (std::int64_t at = 0; at < length * block; at += block) {
    for (int i = 0; i < block; ++i) mean[i] += grads[at + i] *= dropped[at + i];
  }
  for (std::int64_t at = 0; at < length * block; at += block) {
    for (int i = 0; i < block; ++i) grads[at + i] -= shares[at + i] * mean[i];
  }
}

// DeBERTa's terms, or their gradients, for the rows of the distance table that a sequence of this length uses.
struct Distances {
  Distances(const Head& head, std::int64_t key_rows, Scratch& scratch)
      : sequence(head),
        first_row(head.distance_rows[1 - head.length]),
        shape{head.distance_rows[head.length - 1] - first_row + 1, head.width},
        by_query(scratch.matrix(round_up(shape.length, block), block)),
        by_key(scratch.matrix(key_rows, by_query.rows)) {}

  HeadRows used(HeadRows table) const {
    table.numbers.data = table.numbers.address(first_row * table.stride);
    return table;
  }

  // Calls visit(score, its term in by_query, its term in by_key) for each of a block's scores.
  void for_each_score(std::int64_t first_query, const MatrixView& scores, auto visit) const {
    const std::int64_t count = std::min<std::int64_t>(block, sequence.length - first_query);
    for (std::int64_t key = 0; key < sequence.length; ++key) {
      const std::int64_t* const rows = sequence.distance_rows + first_query - key;
      for (std::int64_t i = 0; i < count; ++i) {
        const std::int64_t row = rows[i] - first_row;
        visit(scores.row(key)[i], by_query.row(row)[i], by_key.row(key)[row]);
      }
    }
  }

  const Head& sequence;
  std::int64_t first_row;
  Head shape;           // of the rows in use
  MatrixView by_query;  // [row, query of one block]: the row's key times the query
  MatrixView by_key;    // [key, row]: the key times the row's query
  MatrixView queries{}, keys{};
};

// What both passes begin with: a block's attention shares, before and after dropout.
struct Shares {
  Shares(const Head& shape, const Qkv& input, Scratch& scratch)
      : head(shape),
        scale(1 / std::sqrt(static_cast<float>(head.terms * head.width))),
        queries(vectorised<load>(head, input.queries, &scratch, scale)),
        keys(vectorised<load>(head, input.keys, &scratch, 1.F).block(0, round_up(head.length, product_rows))),
        values(vectorised<load>(head, input.values, &scratch, 1.F).block(0, keys.rows)),
        turned(scratch.matrix(keys.columns, block)),
        whole(scratch.matrix(keys.rows, block)),
        dropped(head.dropout.rate > 0 ? scratch.matrix(keys.rows, block) : whole) {
    if (!head.distance_rows) return;
    Distances& terms = distances.emplace(head, keys.rows, scratch);
    terms.queries = vectorised<load>(terms.shape, terms.used(input.distance_queries), &scratch, scale);
    terms.keys = vectorised<load>(terms.shape, terms.used(input.distance_keys), &scratch, 1.F);
    for (std::int64_t first = 0; first < terms.queries.rows; first += block) {
      const MatrixView columns{terms.by_key.data + first, keys.rows, block, terms.by_key.row_step};
      against_block(head, keys, terms.queries.block(first, block), turned, columns);
    }
  }

  void compute(const Band& band) const {
    against_block(head, band.keys_of(keys), queries.block(band.first_query, block), turned, band.part_of(whole));
    if (distances) {
      small_product(*head.arithmetic, distances->keys, turned, distances->by_query);
      distances->for_each_score(band.first_query, whole,
                                [](float& score, float by_query, float by_key) { score += by_query + by_key; });
    }
    if (head.reach > 0) vectorised<hide_far_keys>(band, head.reach, whole.data);
    vectorised<softmax>(whole.data, band.keys);
    if (head.dropout.rate > 0) vectorised<drop_shares>(head, band, whole.data, dropped.data);
  }

  const Head& head;
  float scale;
  MatrixView queries, keys, values, turned, whole, dropped;
  std::optional<Distances> distances;
};

// Carries the scores' gradient back through the distances' terms.
class DistanceGradients {
 public:
  DistanceGradients(const Shares& shares, Scratch& scratch)
      : shares_(shares), sums_(shares.head, shares.keys.rows, scratch) {
    sums_.queries = scratch.matrix(sums_.shape);
    sums_.keys = scratch.matrix(sums_.shape);
  }

  // Adds to the gradient of the block's queries.
  void add_block(std::int64_t first_query, const MatrixView& scores, const MatrixView& queries) const {
    std::fill_n(sums_.by_query.data, sums_.by_query.rows * block, 0.F);
    sums_.for_each_score(first_query, scores, [](float score, float& by_query, float& by_key) {
      by_query += score;
      by_key += score;
    });
    small_product(*shares_.head.arithmetic, sums_.by_query, shares_.queries.block(first_query, block), sums_.keys,
                  /*add=*/true);
    small_product(*shares_.head.arithmetic, sums_.by_query.transposed(), shares_.distances->keys, queries,
                  /*add=*/true);
  }

  // Adds to the gradient of the keys, and stores those of the distances.
  void finish(const MatrixView& keys, const Qkv& gradient) const {
    small_product(*shares_.head.arithmetic, sums_.by_key, shares_.distances->queries, keys, /*add=*/true);
    small_product(*shares_.head.arithmetic, sums_.by_key.transposed(), shares_.keys, sums_.queries);
    vectorised<store>(sums_.shape, sums_.queries, sums_.used(gradient.distance_queries), shares_.scale);
    vectorised<store>(sums_.shape, sums_.keys, sums_.used(gradient.distance_keys), 1.F);
  }

 private:
  const Shares& shares_;
  Distances sums_;
};

}  // namespace

void attend_head(const Head& head, const Qkv& input, const HeadRows& output) {
  Scratch scratch;
  const Shares shares(head, input, scratch);
  const MatrixView contexts = scratch.matrix(head);
  for (std::int64_t first = 0; first < head.length; first += block) {
    const Band band(head, first);
    shares.compute(band);
    small_product(*head.arithmetic, band.part_of(shares.dropped).transposed(), band.keys_of(shares.values),
                  contexts.block(first, block));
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
  const MatrixView table = scratch.matrix(keys.rows, block);
  std::optional<DistanceGradients> distances;
  if (shares.distances) distances.emplace(shares, scratch);
  for (std::int64_t first = 0; first < head.length; first += block) {
    const Band band(head, first);
    const MatrixView scores = band.part_of(table);
    shares.compute(band);
    small_product(*head.arithmetic, band.part_of(shares.dropped), contexts.block(first, block), band.keys_of(values),
                  /*add=*/true);
    against_block(head, band.keys_of(shares.values), contexts.block(first, block), shares.turned, scores);
    vectorised<softmax_backward>(shares.whole.data, shares.dropped.data, scores.data, band.keys);
    small_product(*head.arithmetic, scores, shares.queries.block(first, block), band.keys_of(keys), /*add=*/true);
    small_product(*head.arithmetic, scores.transposed(), band.keys_of(shares.keys), queries.block(first, block));
    if (distances) distances->add_block(first, scores, queries.block(first, block));
  }
  if (distances) distances->finish(keys, gradient);
  vectorised<store>(head, queries, gradient.queries, shares.scale);
  vectorised<store>(head, keys, gradient.keys, 1.F);
  vectorised<store>(head, values, gradient.values, 1.F);
}

}  // namespace outspan
