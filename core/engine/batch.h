#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/data/windows.h"
#include "core/experiment/settings.h"

namespace outspan {

struct MaskedToken {
  int position = 0;
  TokenId id = 0;  // what stood there
};

// In distillation, how much each loss wants a token as the answer's start and as its end.
struct Targets {
  float gold_start = 0, gold_end = 0, taught_start = 0, taught_end = 0;
};

// One window as the encoder sees it, with its labels.
struct Sequence {
  std::vector<TokenId> ids;
  int second_at = 0;  // where BERT's token type turns to 1; the length if it never does
  int start = 0;      // the answer's first and last position; 0, the [CLS], for no answer here
  int end = 0;
  std::vector<MaskedToken> masked;
  std::vector<Targets> targets;  // one for each token, or none
};

using Batch = std::vector<Sequence>;

Sequence sequence_of(const Windows& windows, const Window& window);

std::int64_t count_tokens(std::span<const Sequence> sequences);
std::int64_t count_masked(std::span<const Sequence> sequences);

// Masks each ordinary token with probability `share`, and at least one of the batch, for masked LM.
void mask_tokens(Batch& batch, double share, Masking masking, const Tokenizer& tokenizer, Random random);

// Consecutive pieces of about equal size, near `tokens` or below, and never less than one sequence.
std::vector<std::span<const Sequence>> split_batch(std::span<const Sequence> sequences, std::int64_t tokens);

// Sequences laid end to end on a device: T real tokens of B sequences, and no padding.
struct Packed {
  std::vector<std::int64_t> lengths;
  std::int64_t longest = 0;
  at::Tensor ids, positions, types;  // [T]
  at::Tensor cells;                  // [T], each token's place in a padded [B × longest] table
  at::Tensor bounds;                 // [B + 1], where each sequence begins
  at::Tensor starts, ends;           // [B]
  at::Tensor masked_at, masked_ids;  // [M]
  at::Tensor targets;                // [T, 4] floats in the order of Targets, or [0, 4] if no sequence has any
  at::Tensor memory;                 // what all of those but `bounds` are views of
};

// `longest` is rounded up to a multiple of `longest_unit`.
Packed pack(std::span<const Sequence> sequences, at::Device place, std::int64_t longest_unit = 1);

// [T, C] to [B, longest, C], with `filler` where a sequence has ended.
at::Tensor padded(const at::Tensor& rows, const Packed& batch, double filler);

}  // namespace outspan
