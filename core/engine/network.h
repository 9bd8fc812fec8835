#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/engine/cuda/graphs.h"
#include "core/engine/gradients.h"

namespace outspan {

// An encoder on a device. It runs a batch in pieces: that bounds the memory, and on the CPU keeps work in the cache.
struct Network {
  Network(const EncoderConfig& config, const Device& device);
  Network(EncoderConfig config, Device device, const Tactics& tactics);

  // The network on which to take a gradient and then its Hessian. A GPU draws the same dropout masks only for the same
  // kernels on the same type, so both passes run on this one.
  Network twice_differentiable() const;

  // "bf16, pieces of about 3584 tokens, flash attention, without CUDA graphs".
  std::string tactics_text() const;

  // Adds `scale` times the gradient of the batch's loss to `gradient`.
  Losses add_gradient(const Weights& weights, const Batch& batch, const Objective& objective, const Pass& pass,
                      double scale, Weights& gradient) const;

  // The Hessian of the batch's QA loss, times `vector`. On a twice_differentiable() network with an equal seed, the
  // dropout is add_gradient's.
  Weights hessian_times(const Weights& weights, const Batch& batch, const Pass& pass, const Weights& vector) const;

  // [T, 2] on the CPU. `weights` are in their precision already.
  at::Tensor logits(const Weights& weights, const Batch& batch) const;

  // The loss summed over the batch, without dropout. `weights` are in their precision already.
  double loss_sum(const Loss& loss, const Weights& weights, const Batch& batch) const;

  // Runs `work`, again with smaller pieces each time that it runs out of memory. On a GPU, the first call also checks
  // the fused kernels on `sample`.
  void run(const Batch& sample, const Reporter& reporter, const std::function<void()>& work);

  EncoderConfig config;
  Device device;
  Kernels kernels = Kernels::fused;
  bool checked;
  std::int64_t piece_tokens;
  std::unique_ptr<Graphs> graphs;  // on a GPU, while they work and fit
  at::Tensor loss_scale;           // in fp16, whose small gradients would vanish without it; see LossScaler

 private:
  void check_kernels(const Batch& sample, const Reporter& reporter);
  void make_room(const Batch& sample, const std::exception& cause, const Reporter& reporter);
};

// sum += scale × part, for each tensor of `part`. A name that `sum` lacks counts as zero.
void add_scaled(Weights& sum, const Weights& part, double scale);

// The windows that the model can read: `wanted`, or with a warning, as long as its positions allow.
WindowShape fitting_shape(WindowShape wanted, const Model& model, const Reporter& reporter);

inline WindowShape shape_of(const PredictSettings& settings) {
  return {settings.max_length, settings.overlap, settings.spacing};
}

}  // namespace outspan
