#pragma once

#include "core/engine/encoders/encoder.h"

namespace outspan {

// One piece of a batch, after the encoder.
struct Encoded {
  const EncoderConfig& config;
  const Weights& weights;
  const Packed& piece;
  const Pass& pass;
  at::Tensor hidden;  // [T, width]
};

// A mean over a batch. A batch runs in pieces, so a piece gives a sum, and the whole batch gives the count.
struct Loss {
  const char* metric;  // its name in all_metrics()
  TaskHead head;
  at::Tensor (*sum)(const Encoded& encoded);
  std::int64_t (*count)(std::span<const Sequence> batch);
};

// The losses that a batch is trained on. Their sum is minimised.
using Objective = std::vector<const Loss*>;

inline bool needs(const Objective& objective, TaskHead head) {
  return std::ranges::count(objective, head, &Loss::head) > 0;
}

// Values by Loss::metric, left on the device so that nothing waits for them.
using Losses = NamedTensors;

inline constexpr Loss span_loss{
    "qa_loss", TaskHead::span,
    [](const Encoded& it) { return span_loss_sum(span_logits(it.weights, it.hidden, it.pass), it.piece); },
    [](std::span<const Sequence> batch) -> std::int64_t { return std::ssize(batch); }};

inline constexpr Loss masked_lm_loss{
    "mlm_loss", TaskHead::masked_lm,
    [](const Encoded& it) { return mlm_loss_sum(it.config, it.weights, it.hidden, it.piece, it.pass); }, count_masked};

}  // namespace outspan
