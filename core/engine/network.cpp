#include "core/engine/network.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

namespace outspan {
namespace {

Weights as_leaves(const Weights& weights) {
  Weights leaves;
  for (const auto& [name, weight] : weights) leaves[name] = weight.detach().requires_grad_();
  return leaves;
}

// Of the weights that `loss` depends on.
Weights gradient_of(const at::Tensor& loss, const Weights& weights, bool keep_graph = false) {
  std::vector<at::Tensor> inputs;
  for (const auto& [name, weight] : weights) inputs.push_back(weight);
  const auto slopes = torch::autograd::grad({loss}, inputs, {}, keep_graph, keep_graph, /*allow_unused=*/true);
  Weights gradient;
  auto slope = slopes.begin();
  for (const auto& [name, weight] : weights) {
    if (slope->defined()) gradient[name] = *slope;
    ++slope;
  }
  return gradient;
}

// Takes over the memory of `part` where it can.
void accumulate(at::Tensor& sum, const at::Tensor& part, const at::Tensor& weight) {
  if (sum.defined()) {
    add_into(sum, part);
  } else if (part.is_sparse()) {
    sum = at::zeros_like(weight).add_(part);
  } else {
    sum = part.to(weight.scalar_type()).contiguous();
  }
}

Pass for_piece(Pass pass, std::uint64_t piece) {
  pass.seed = Random(pass.seed, "piece", piece).next();
  return pass;
}

bool is_out_of_memory(const c10::Error& error) {
  // LibTorch's CPU allocator has no exception type of its own.
  return dynamic_cast<const c10::OutOfMemoryError*>(&error) ||
         error.msg().find("can't allocate memory") != std::string::npos;
}

}  // namespace

Network::Network(EncoderConfig encoder, const Device& chosen)
    : config(std::move(encoder)),
      device(for_width(chosen, config.width)),
      checked(device.place.is_cpu()),
      piece_tokens(device.place.is_cpu() ? std::max(1536, 192 * at::get_num_threads()) : 1 << 16) {}

Losses Network::add_gradient(const Weights& weights, const Batch& batch, Objective objective, const Pass& pass,
                             double scale, Weights& gradient) const {
  Weights wanted = weights;
  if (!objective.mlm) std::erase_if(wanted, [](const auto& weight) { return weight.first.starts_with("mlm."); });
  const Weights working = as_leaves(lowered(wanted, device.precision));
  Losses losses;
  std::uint64_t index = 0;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    const Packed packed = pack(piece, device.place);
    const Pass piece_pass = for_piece(pass, index++);
    const at::Tensor hidden = encode(config, working, packed, piece_pass);
    at::Tensor loss;
    const auto add = [&](at::Tensor& mean, const at::Tensor& share) {
      mean = mean.defined() ? mean + share.detach() : share.detach();
      loss = loss.defined() ? loss + share : share;
    };
    if (objective.qa)
      add(losses.qa, span_loss_sum(span_logits(working, hidden, piece_pass), packed) / std::ssize(batch));
    if (objective.mlm) add(losses.mlm, mlm_loss_sum(config, working, hidden, packed, piece_pass) / count_hidden(batch));
    for (const auto& [name, part] : gradient_of(loss * scale, working)) {
      const std::string& owner = weights.contains(name) ? name : "words";  // of a tied decoder
      accumulate(gradient[owner], part, weights.at(owner));
    }
  }
  return losses;
}

Weights Network::hessian_times(const Weights& weights, const Batch& batch, const Pass& pass,
                               const Weights& vector) const {
  const Weights working = as_leaves(lowered(weights, device.precision));
  Weights product;
  std::uint64_t index = 0;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    const Packed packed = pack(piece, device.place);
    Pass plain = for_piece(pass, index++);
    plain.kernels = Kernels::plain;  // fused attention cannot be differentiated twice
    const at::Tensor logits = span_logits(working, encode(config, working, packed, plain), plain);
    const at::Tensor loss = span_loss_sum(logits, packed) / std::ssize(batch);
    // H v is the gradient of (gradient · v), so H itself is never formed (Pearlmutter, 1994).
    std::vector<at::Tensor> terms;
    for (const auto& [name, slope] : gradient_of(loss, working, /*keep_graph=*/true)) {
      terms.push_back((slope * vector.at(name)).sum());
    }
    for (const auto& [name, part] : gradient_of(at::stack(terms).sum(), working)) {
      accumulate(product[name], part, weights.at(name));
    }
  }
  return product;
}

at::Tensor Network::logits(const Weights& weights, const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  const Pass pass{kernels};
  std::vector<at::Tensor> parts;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    parts.push_back(span_logits(weights, encode(config, weights, pack(piece, device.place), pass), pass));
  }
  return at::cat(parts).cpu();
}

double Network::mlm_loss(const Weights& weights, const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  const Pass pass{kernels};
  double sum = 0;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    const Packed packed = pack(piece, device.place);
    sum += mlm_loss_sum(config, weights, encode(config, weights, packed, pass), packed, pass).item<double>();
  }
  return sum;
}

void Network::run(const Batch& sample, const Reporter& reporter, const std::function<void()>& work) {
  for (;;) {
    try {
      if (!checked) {
        const Packed packed = pack(split_batch(sample, std::min<std::int64_t>(piece_tokens, 2048))[0], device.place);
        for (const at::ScalarType type : std::set{device.precision, at::kFloat}) {
          if (kernels == Kernels::plain) break;
          kernels = checked_kernels(packed, config.heads, config.width / config.heads, type, reporter);
        }
        checked = true;
      }
      return work();
    } catch (const c10::Error& error) {
      if (!is_out_of_memory(error)) throw Error(strf("LibTorch failed: {}", error.what_without_backtrace()));
      if (piece_tokens <= 64) {
        throw Error(
            "The device is out of memory even for one window at a time; close other programs that use it, or "
            "choose a smaller model or max_length.");
      }
      piece_tokens = std::min(piece_tokens, count_tokens(sample)) / 2 + 1;
      reporter.warn(
          strf("The device ran out of memory, so batches now run in pieces of {} tokens; an update still "
               "covers a whole batch.",
               piece_tokens));
    }
  }
}

void add_scaled(Weights& sum, const Weights& part, double scale) {
  for (const auto& [name, tensor] : part) {
    at::Tensor& target = sum[name];
    target = target.defined() ? target.add_(tensor, scale) : tensor * scale;
  }
}

WindowShape fitting_shape(WindowShape wanted, const Model& model, const Reporter& reporter) {
  if (wanted.max_length <= model.config.positions) return wanted;
  const int length = static_cast<int>(model.config.positions);
  const WindowShape shape{length, std::min(wanted.overlap, length / 3)};
  reporter.warn(strf("{} reads at most {} tokens, so windows have that length and overlap by {}.", model.name,
                     shape.max_length, shape.overlap));
  return shape;
}

}  // namespace outspan
