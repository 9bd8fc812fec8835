#include "core/engine/methods/table.h"

namespace outspan {
namespace {

// The mean of the start's and the end's cross-entropy with two columns of Packed::targets, summed over the sequences.
at::Tensor cross_entropy(const Encoded& it, std::int64_t first_column, double temperature) {
  const at::Tensor logits = span_logits(it.weights, it.hidden, it.pass) / temperature;
  const at::Tensor log_shares = padded(logits, it.piece, -1e30).log_softmax(1);  // [B, L, 2]
  return (log_shares * padded(it.piece.targets.narrow(1, first_column, 2), it.piece, 0)).sum() * -0.5;
}

constexpr Loss gold_loss{"gold_loss", TaskHead::span, [](const Encoded& it) { return cross_entropy(it, 0, 1); },
                         span_loss.count};

// The square keeps the gradient's size as the temperature changes.
constexpr Loss teacher_loss{
    "teacher_loss", TaskHead::span,
    [](const Encoded& it) { return cross_entropy(it, 2, it.pass.temperature) * std::pow(it.pass.temperature, 2); },
    span_loss.count};

}  // namespace

// Knowledge distillation (Hinton et al., 2015). The targets already hold each loss's weight.
Losses distill_gradient(const Draw& draw, Weights& gradient) {
  const Objective both = {&gold_loss, &teacher_loss};
  return draw.network.add_gradient(draw.weights, draw.batch, both, draw.pass, draw.share, gradient);
}

}  // namespace outspan
