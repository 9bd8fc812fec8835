#pragma once

#include "core/engine/encoders/encoder.h"
#include "core/engine/kernels/cpu_norm.h"

namespace outspan {

// What forward passes are written in: each layer of one pass, by the name of its weights. A bias may be absent.
class Layers {
 public:
  Layers(const EncoderConfig& config, const Weights& weights, const Pass& pass);

  bool has(const std::string& name) const { return weights.contains(name); }
  // The next use of dropout in this pass.
  Dropout dropout(double rate) { return {rate, keys_.next()}; }

  at::Tensor embed(const at::Tensor& ids, const std::string& name) const;
  at::Tensor dense(const at::Tensor& x, const std::string& name, std::optional<Activation> activation = {}) const;
  // [T, 3, heads, D]
  at::Tensor qkv(const at::Tensor& x, const std::string& layer) const;
  at::Tensor norm(const at::Tensor& x, const std::string& name) const;
  // The embeddings' norm and dropout.
  at::Tensor finish_embeddings(const at::Tensor& x);
  // The norm of residual + x, with dropout on x.
  Stream add_and_norm(const at::Tensor& residual, const at::Tensor& x, double rate, const std::string& name,
                      Carried carried = Carried::norm);
  // The activation of the left half of the columns, times the right half.
  at::Tensor gate(const at::Tensor& x) const;
  // norm(activation(dense(x))), which comes before a head's projection.
  at::Tensor transform(const at::Tensor& x, const std::string& head) const;

  const EncoderConfig& config;
  const Weights& weights;
  const Kernels kernels;
  const DropoutRates rates;

 private:
  // Undefined if there is no such weight.
  at::Tensor optional(const std::string& name) const;
  at::Tensor bias(const std::string& name) const { return optional(name + ".bias"); }
  bool fits_own_kernels(const at::Tensor& x) const;

  Random keys_;
  at::Tensor words_;
  Weights* inputs_;
};

at::Tensor activate(const at::Tensor& x, Activation activation);

}  // namespace outspan
