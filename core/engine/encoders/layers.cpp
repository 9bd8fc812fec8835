#include "core/engine/encoders/layers.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/cpu_gate.h"
#include "core/engine/kernels/int8_linear.h"
#include "core/engine/kernels/linear.h"

namespace outspan {

Layers::Layers(const EncoderConfig& encoder, const Weights& given, const Pass& pass)
    : config(encoder),
      weights(given),
      kernels(pass.kernels),
      rates(pass.dropout),
      keys_(pass.seed, "encoder dropout"),
      words_(pass.words),
      inputs_(pass.inputs) {}

at::Tensor Layers::embed(const at::Tensor& ids, const std::string& name) const {
  if (name == "words" && words_.defined()) return words_;
  // On a GPU the gradient of at::embedding sorts the ids, where this one is a single kernel of atomic sums.
  if (ids.is_cuda()) return weights.at(name).index_select(0, ids);
  // A batch touches few rows of the vocabulary, and on the CPU a dense gradient of it is costly to fill and add.
  const bool sparse = name == "words" && kernels == Kernels::fused;
  return at::embedding(weights.at(name), ids, -1, false, sparse);
}

at::Tensor Layers::dense(const at::Tensor& x, const std::string& name, std::optional<Activation> activation) const {
  if (inputs_) (*inputs_)[name] = x;
  const at::Tensor& weight = weights.at(name + ".weight");
  const bool gelu = activation == Activation::gelu;  // the one that a product can apply itself
  const at::Tensor result =
      weight.scalar_type() == at::kChar
          ? int8_linear(x,
                        {weight, weights.at(name + ".steps"), weights.at(name + ".sums"), optional(name + ".centre")},
                        bias(name), gelu)
          : linear(x, weight, bias(name), kernels, gelu);
  return activation && !gelu ? activate(result, *activation) : result;
}

at::Tensor Layers::qkv(const at::Tensor& x, const std::string& layer) const {
  return dense(x, layer + "qkv").view({x.size(0), 3, config.heads, -1});
}

at::Tensor Layers::norm(const at::Tensor& x, const std::string& name) const {
  const at::Tensor& gain = weights.at(name + ".weight");
  if (fits_own_kernels(x)) return cpu_norm(x, {}, {}, {gain, bias(name), config.norm_epsilon}).residual;
  return at::layer_norm(x.to(gain.scalar_type()), gain.sizes(), gain, bias(name), config.norm_epsilon);
}

at::Tensor Layers::finish_embeddings(const at::Tensor& x) {
  return drop(norm(x, "embedding_norm"), dropout(rates.embedding.value_or(rates.hidden)));
}

Stream Layers::add_and_norm(const at::Tensor& residual, const at::Tensor& x, double rate, const std::string& name,
                            Carried carried) {
  if (fits_own_kernels(residual) && fits_own_kernels(x))
    return cpu_norm(residual, x, dropout(rate), {weights.at(name + ".weight"), bias(name), config.norm_epsilon},
                    carried);
  const at::Tensor sum = residual + drop(x, dropout(rate));
  const at::Tensor normed = norm(sum, name);
  return {carried == Carried::sum ? sum : normed, normed};
}

at::Tensor Layers::gate(const at::Tensor& x) const {
  if (config.activation == Activation::gelu && fits_own_kernels(x)) return cpu_gelu_gate(x);
  const std::vector<at::Tensor> halves = x.chunk(2, 1);
  return activate(halves[0], config.activation) * halves[1];
}

at::Tensor Layers::transform(const at::Tensor& x, const std::string& head) const {
  return norm(dense(x, head + "dense", config.head_activation), head + "norm");
}

at::Tensor Layers::optional(const std::string& name) const {
  const auto found = weights.find(name);
  return found != weights.end() ? found->second : at::Tensor();
}

bool Layers::fits_own_kernels(const at::Tensor& x) const {
  return kernels == Kernels::fused && fits_cpu_kernels(x);
}

at::Tensor activate(const at::Tensor& x, Activation activation) {
  if (activation == Activation::relu) return x.relu();
  if (activation == Activation::silu) return at::silu(x);
  if (activation == Activation::tanh) return x.tanh();
  return at::gelu(x, activation == Activation::gelu_tanh ? "tanh" : "none");
}

}  // namespace outspan
