#include "core/engine/kernels/head_attention.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "core/engine/kernels/functions.h"
#include "core/engine/kernels/products/small_product.h"
#include "core/engine/kernels/products/words.h"

// Queries go through in blocks. A block's scores are held as [key, query], so each vector lane follows one query and
// a softmax needs no sum across lanes. Loops over a block have a fixed count, which is what lets -O2 vectorise them.

namespace outspan {
namespace {

constexpr int block = product_columns;

std::int64_t round_up(std::int64_t count, std::int64_t unit) {
  return (count + unit - 1) / unit * unit;
}

// Memory that the thread keeps from one head to the next.
class Scratch {
 public:
  template <class Number>
  Number* room(std::int64_t count) {
    thread_local std::vector<std::vector<Number>> buffers;
    if (used_ >= buffers.size()) buffers.resize(used_ + 1);
    std::vector<Number>& buffer = buffers[used_++];
    if (std::ssize(buffer) < count + 16) buffer.resize(count + 16);
    void* start = buffer.data();
    std::size_t bytes = buffer.size() * sizeof(Number);
    return static_cast<Number*>(std::align(64, count * sizeof(Number), start, bytes));
  }
  MatrixView unset(std::int64_t rows, std::int64_t columns) { return {room<float>(rows * columns), rows, columns}; }
  MatrixView zeros(std::int64_t rows, std::int64_t columns) {
    const MatrixView matrix = unset(rows, columns);
    std::fill_n(matrix.data, rows * columns, 0.F);
    return matrix;
  }

 private:
  std::size_t used_ = 0;
};

// Whether a factor's products all run along its rows, or some down its columns.
enum class Read { along, both_ways };

// Copies one row, turned by `way` (1 or -1) times the angles that `rows` has for it.
OUTSPAN_KERNEL void turn_row(const Head& head, const HeadRows& rows, std::int64_t row, float way, const Numbers from,
                             const Numbers to, float scale = 1) {
  const std::int64_t half = head.width / 2;
  const auto turn = [&](std::int64_t first, std::int64_t count) OUTSPAN_INLINED {
    const float* const cosines = rows.cosines + row * head.width + first;
    const float* const sines = rows.signed_sines + row * head.width + half + first;
    alignas(64) float left[row_lanes], right[row_lanes];
    from.read(first, count, left, scale);
    from.read(half + first, count, right, scale);
    for (std::int64_t i = 0; i < count; ++i) {
      const float turned = left[i] * cosines[i] - right[i] * way * sines[i];
      right[i] = right[i] * cosines[i] + left[i] * way * sines[i];
      left[i] = turned;
    }
    to.write(first, count, left);
    to.write(half + first, count, right);
  };
  std::int64_t done = 0;
  for (; done + row_lanes <= half; done += row_lanes) turn(done, row_lanes);
  if (done < half) turn(done, half - done);
}

// [L, D], padded with zeros to whole blocks.
template <class Number>
OUTSPAN_KERNEL void copy_padded(const Head& head, const HeadRows& from, Number* to) {
  const std::int64_t columns = round_up(head.width, block);
  const std::int64_t kept = head.width == columns ? head.length : 0;
  std::memset(to + kept * columns, 0, (round_up(head.length, block) - kept) * columns * sizeof(Number));
  for (std::int64_t row = 0; row < head.length; ++row, to += columns) {
    for (std::size_t line = 0; line < sizeof(Number); ++line)
      __builtin_prefetch(from.numbers.address((row + 8) * from.stride) + 64 * line);
    if (from.cosines) {
      turn_row(head, from, row, 1, from.numbers.from(row * from.stride), {to, std::is_same_v<Number, Bf16>});
    } else if constexpr (std::is_same_v<Number, float>) {
      from.numbers.read(row * from.stride, head.width, to);
    } else {
      const auto* const own = reinterpret_cast<const Bf16*>(from.numbers.address(row * from.stride));
      across(head.width, [&](std::int64_t i, int) OUTSPAN_INLINED { std::memcpy(to + i, own + i, sizeof(Bf16)); });
    }
  }
}

// As a factor of the head's products.
OUTSPAN_KERNEL MatrixView load(const Head& head, const HeadRows& from, Scratch* scratch, Read read) {
  MatrixView to{nullptr, round_up(head.length, block), round_up(head.width, block)};
  if (head.arithmetic->element == Element::fp32) {
    to.data = scratch->room<float>(to.rows * to.columns);
    copy_padded(head, from, to.data);
    return to;
  }
  Word* const along = scratch->room<Word>(to.rows * to.columns);
  auto* const numbers = reinterpret_cast<Bf16*>(along);
  copy_padded(head, from, numbers);
  to.along = along;
  if (read == Read::along) return to;
  Word* const down = along + to.rows * to.columns / 2;
  for (std::int64_t row = 0; row < to.rows; row += 2)
    pair_rows(numbers + row * to.columns, numbers + (row + 1) * to.columns, down + row / 2 * to.columns, to.columns);
  to.down = down;
  return to;
}

OUTSPAN_KERNEL void store(const Head& head, const MatrixView& from, const HeadRows& to, float scale) {
  for (std::int64_t row = 0; row < head.length; ++row) {
    if (to.cosines) {
      turn_row(head, to, row, -1, {from.row(row), false}, to.numbers.from(row * to.stride), scale);
    } else {
      to.numbers.write(row * to.stride, head.width, from.row(row), scale);
    }
  }
}

// table [key, query] = keys times the transpose of a block of queries.
void against_block(const Head& head, const MatrixView& keys, const MatrixView& queries, const MatrixView& table) {
  small_product(*head.arithmetic, keys, queries.transposed(), table);
}

// Of the scores times `scale`, down each column's first `length` rows. The rows below belong to keys of zeros, and stay
// zero.
OUTSPAN_KERNEL void softmax(float* __restrict table, std::int64_t length, float scale) {
  alignas(64) float largest[block];
  alignas(64) float sum[block] = {};
  std::copy_n(table, block, largest);
  float* const end = table + length * block;
  for (float* row = table; row < end; row += block) {
    for (int i = 0; i < block; ++i) largest[i] = row[i] > largest[i] ? row[i] : largest[i];
  }
  for (float* row = table; row < end; row += block) {
    for (int i = 0; i < block; ++i) sum[i] += row[i] = exponential((row[i] - largest[i]) * scale);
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
        shape{.length = head.distance_rows[head.length - 1] - first_row + 1,
              .width = head.width,
              .arithmetic = head.arithmetic},
        by_query(scratch.zeros(round_up(shape.length, block), block)),
        by_key(scratch.zeros(key_rows, by_query.rows)) {}

  HeadRows used(HeadRows table) const {
    table.numbers = table.numbers.from(first_row * table.stride);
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
  Shares(const Head& shape, const Qkv& input, Scratch& scratch, Read read)
      : head(shape),
        scale(1 / std::sqrt(static_cast<float>(head.terms * head.width))),
        queries(vectorised<load>(head, input.queries, &scratch, read)),
        keys(vectorised<load>(head, input.keys, &scratch, read).block(0, round_up(head.length, product_rows))),
        values(vectorised<load>(head, input.values, &scratch, Read::both_ways).block(0, keys.rows)),
        whole(scratch.unset(keys.rows, block)),
        dropped(head.dropout.rate > 0 ? scratch.zeros(keys.rows, block) : whole) {
    if (!head.distance_rows) return;
    Distances& terms = distances.emplace(head, keys.rows, scratch);
    terms.queries = vectorised<load>(terms.shape, terms.used(input.distance_queries), &scratch, read);
    terms.keys = vectorised<load>(terms.shape, terms.used(input.distance_keys), &scratch, read);
    for (std::int64_t first = 0; first < terms.queries.rows; first += block) {
      const MatrixView columns{terms.by_key.data + first, keys.rows, block, terms.by_key.row_step};
      against_block(head, keys, terms.queries.block(first, block), columns);
    }
  }

  void compute(const Band& band) const {
    against_block(head, band.keys_of(keys), queries.block(band.first_query, block), band.part_of(whole));
    if (distances) {
      against_block(head, distances->keys, queries.block(band.first_query, block), distances->by_query);
      distances->for_each_score(band.first_query, whole,
                                [](float& score, float by_query, float by_key) { score += by_query + by_key; });
    }
    if (head.reach > 0) vectorised<hide_far_keys>(band, head.reach, whole.data);
    vectorised<softmax>(whole.data, band.keys, scale);
    if (head.dropout.rate > 0) vectorised<drop_shares>(head, band, whole.data, dropped.data);
  }

  const Head& head;
  float scale;
  MatrixView queries, keys, values, whole, dropped;
  std::optional<Distances> distances;
};

// Carries the scores' gradient back through the distances' terms.
class DistanceGradients {
 public:
  DistanceGradients(const Shares& shares, Scratch& scratch)
      : shares_(shares), sums_(shares.head, shares.keys.rows, scratch) {
    sums_.queries = scratch.unset(sums_.by_query.rows, shares.keys.columns);
    sums_.keys = scratch.zeros(sums_.by_query.rows, shares.keys.columns);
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
    vectorised<store>(sums_.shape, sums_.keys, sums_.used(gradient.distance_keys), shares_.scale);
  }

 private:
  const Shares& shares_;
  Distances sums_;
};

}  // namespace

void attend_head(const Head& head, const Qkv& input, const HeadRows& output) {
  Scratch scratch;
  const Shares shares(head, input, scratch, Read::along);
  const MatrixView contexts = scratch.unset(shares.queries.rows, shares.queries.columns);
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
  const Shares shares(head, input, scratch, Read::both_ways);
  const MatrixView contexts =
      vectorised<load>(head, grad, &scratch, Read::both_ways);  // from here on, each matrix is a gradient
  const MatrixView queries = scratch.unset(shares.queries.rows, shares.queries.columns);
  const MatrixView keys = scratch.zeros(shares.keys.rows, shares.keys.columns);
  const MatrixView values = scratch.zeros(keys.rows, keys.columns);
  const MatrixView table = scratch.unset(keys.rows, block);
  std::optional<DistanceGradients> distances;
  if (shares.distances) distances.emplace(shares, scratch);
  for (std::int64_t first = 0; first < head.length; first += block) {
    const Band band(head, first);
    const MatrixView scores = band.part_of(table);
    shares.compute(band);
    small_product(*head.arithmetic, band.part_of(shares.dropped), contexts.block(first, block), band.keys_of(values),
                  /*add=*/true);
    against_block(head, band.keys_of(shares.values), contexts.block(first, block), scores);
    vectorised<softmax_backward>(shares.whole.data, shares.dropped.data, scores.data, band.keys);
    small_product(*head.arithmetic, scores, shares.queries.block(first, block), band.keys_of(keys), /*add=*/true);
    small_product(*head.arithmetic, scores.transposed(), band.keys_of(shares.keys), queries.block(first, block));
    if (distances) distances->add_block(first, scores, queries.block(first, block));
  }
  if (distances) distances->finish(keys, gradient);
  vectorised<store>(head, queries, gradient.queries, shares.scale);
  vectorised<store>(head, keys, gradient.keys, shares.scale);
  vectorised<store>(head, values, gradient.values, 1.F);
}

}  // namespace outspan
