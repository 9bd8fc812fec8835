#include "core/engine/batch.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>

namespace outspan {

Sequence sequence_of(const Windows& windows, const Window& window) {
  Sequence sequence{{}, windows.second_type_at(window), window.start, window.end};
  windows.append_ids(window, sequence.ids);
  return sequence;
}

std::int64_t count_tokens(std::span<const Sequence> sequences) {
  std::int64_t count = 0;
  for (const Sequence& sequence : sequences) count += std::ssize(sequence.ids);
  return count;
}

std::int64_t count_masked(std::span<const Sequence> sequences) {
  std::int64_t count = 0;
  for (const Sequence& sequence : sequences) count += std::ssize(sequence.masked);
  return count;
}

void mask_tokens(Batch& batch, double share, Masking masking, const Tokenizer& tokenizer, Random random) {
  const auto mask = [&](Sequence& sequence, int position) {
    TokenId& id = sequence.ids[position];
    sequence.masked.push_back({position, id});
    const double draw = masking == Masking::bert ? random.uniform() : 0;
    if (draw < 0.8) {
      id = tokenizer.special().mask;
    } else if (draw < 0.9) {
      id = static_cast<TokenId>(random.below(tokenizer.size()));
    }
  };
  std::vector<std::pair<Sequence*, int>> spared;
  for (Sequence& sequence : batch) {
    for (int position = 0; position < std::ssize(sequence.ids); ++position) {
      if (tokenizer.is_special(sequence.ids[position])) continue;
      if (random.chance(share)) {
        mask(sequence, position);
      } else {
        spared.emplace_back(&sequence, position);
      }
    }
  }
  // A mean over no tokens would be NaN. Text that is all [UNK] has none to spare, so its last token stands in.
  if (count_masked(batch) > 0) return;
  if (spared.empty()) spared.emplace_back(&batch[0], std::ssize(batch[0].ids) - 1);
  const auto [sequence, position] = spared[random.below(spared.size())];
  mask(*sequence, position);
}

std::vector<std::span<const Sequence>> split_batch(std::span<const Sequence> sequences, std::int64_t tokens) {
  std::vector<std::span<const Sequence>> pieces;
  for (std::int64_t left = count_tokens(sequences); !sequences.empty();) {
    const std::int64_t target = left / ((left - 1) / tokens + 1);
    std::size_t count = 0;
    std::int64_t taken = 0;
    do {
      taken += std::ssize(sequences[count++].ids);
    } while (count < sequences.size() && taken + std::ssize(sequences[count].ids) / 2 <= target);
    pieces.push_back(sequences.first(count));
    sequences = sequences.subspan(count);
    left -= taken;
  }
  return pieces;
}

Packed pack(std::span<const Sequence> sequences, at::Device place, std::int64_t longest_unit) {
  Packed batch;
  for (const Sequence& sequence : sequences) batch.lengths.push_back(std::ssize(sequence.ids));
  batch.longest = at::round_up(std::ranges::max(batch.lengths), longest_unit);
  const std::int64_t tokens = count_tokens(sequences);
  const std::int64_t masked = count_masked(sequences);
  const std::int64_t count = std::ssize(sequences);

  const bool taught = std::ranges::any_of(sequences, [](const Sequence& each) { return !each.targets.empty(); });
  static_assert(sizeof(Targets) == 2 * sizeof(std::int64_t));

  // One pinned buffer holds every field, so a GPU gets them in one copy that nothing waits for.
  const std::vector<std::int64_t> sizes = {tokens, tokens, tokens, tokens, count + 1,
                                           count,  count,  masked, masked, taught ? 2 * tokens : 0};
  const at::Tensor buffer = at::zeros({c10::sum_integers(sizes)}, at::dtype(at::kLong).pinned_memory(place.is_cuda()));
  std::array<std::int64_t*, 10> cursors{buffer.data_ptr<std::int64_t>()};
  for (std::size_t i = 1; i < cursors.size(); ++i) cursors[i] = cursors[i - 1] + sizes[i - 1];
  auto [ids, positions, types, cells, bounds, starts, ends, masked_at, masked_ids, targets] = cursors;
  for (std::int64_t row = 0; row < count; ++row) {
    const Sequence& sequence = sequences[row];
    for (std::int64_t position = 0; position < batch.lengths[row]; ++position) {
      *ids++ = sequence.ids[position];
      *positions++ = position;
      *types++ = position >= sequence.second_at;
      *cells++ = row * batch.longest + position;
    }
    for (const MaskedToken& token : sequence.masked) {
      *masked_at++ = bounds[row] + token.position;
      *masked_ids++ = token.id;
    }
    std::ranges::copy(std::as_bytes(std::span(sequence.targets)),
                      reinterpret_cast<std::byte*>(targets + 2 * bounds[row]));
    bounds[row + 1] = bounds[row] + batch.lengths[row];
    starts[row] = sequence.start;
    ends[row] = sequence.end;
  }

  batch.memory = buffer.to(place, at::kLong, /*non_blocking=*/true);
  const std::vector<at::Tensor> fields = batch.memory.split_with_sizes(sizes);
  std::size_t next = 0;
  for (at::Tensor* field : {&batch.ids, &batch.positions, &batch.types, &batch.cells, &batch.bounds, &batch.starts,
                            &batch.ends, &batch.masked_at, &batch.masked_ids, &batch.targets}) {
    *field = fields[next++];
  }
  batch.bounds = batch.bounds.to(at::kInt);
  batch.targets = batch.targets.view(at::kFloat).view({taught ? tokens : 0, 4});
  return batch;
}

at::Tensor padded(const at::Tensor& rows, const Packed& batch, double filler) {
  const std::int64_t count = std::ssize(batch.lengths);
  const at::Tensor table = at::full({count * batch.longest, rows.size(1)}, filler, rows.options());
  return table.index_copy(0, batch.cells, rows).view({count, batch.longest, -1});
}

}  // namespace outspan
