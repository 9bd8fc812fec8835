#include "core/engine/network.h"

#include <ATen/ATen.h>

#include "core/model/hub/environment.h"

namespace outspan {
namespace {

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

// From pinned memory, so that nothing waits for a GPU.
at::Tensor on_device(at::ArrayRef<double> numbers, const at::Tensor& like) {
  const at::Tensor host = at::tensor(numbers, like.scalar_type());
  return like.is_cpu() ? host : host.pin_memory().to(like.options(), /*non_blocking=*/true);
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
      piece_tokens(device.place.is_cpu() ? std::max(1536, 192 * at::get_num_threads()) : 1 << 16) {
  if (device.place.is_cuda() && environment("OUTSPAN_GRAPHS") != "0") graphs = std::make_unique<Graphs>(config, device);
}

Losses Network::add_gradient(const Weights& weights, const Batch& batch, const Objective& objective, const Pass& pass,
                             double scale, Weights& gradient) const {
  Weights wanted = weights;
  if (!needs(objective, TaskHead::masked_lm)) {
    std::erase_if(wanted, [](const auto& weight) { return weight.first.starts_with("mlm."); });
  }
  std::vector<double> numbers;
  for (const Loss* loss : objective) numbers.push_back(static_cast<double>(loss->count(batch)));
  numbers.push_back(scale);
  const at::Tensor factors = on_device(numbers, weights.at("words"));
  if (loss_scale.defined()) factors[-1].mul_(loss_scale);
  Weights working;
  Losses losses;
  std::uint64_t index = 0;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    const Pass piece_pass = for_piece(pass, index++);
    std::optional<PieceGradients> result =
        graphs ? graphs->gradients(wanted, piece, objective, piece_pass, factors) : std::nullopt;
    if (!result) {
      if (working.empty()) working = as_leaves(in_precision(wanted, device.precision));
      seed_dropout(device.place, piece_pass.seed);
      result = piece_gradients(config, working, pack(piece, device.place), objective, piece_pass, factors);
    }
    for (const auto& [metric, share] : result->losses) {
      at::Tensor& mean = losses[metric];
      mean = mean.defined() ? mean + share : share;
    }
    for (const auto& [name, part] : result->gradient) {
      const std::string& source = source_of(name, weights);
      accumulate(gradient[source], loss_scale.defined() ? part.to(at::kFloat) / loss_scale : part, weights.at(source));
    }
  }
  return losses;
}

Weights Network::hessian_times(const Weights& weights, const Batch& batch, const Pass& pass,
                               const Weights& vector) const {
  // One loss scale cannot keep two derivatives within fp16's range.
  const Weights working =
      as_leaves(in_precision(weights, device.precision == at::kHalf ? at::kFloat : device.precision));
  Weights product;
  std::uint64_t index = 0;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    const Packed packed = pack(piece, device.place);
    Pass plain = for_piece(pass, index++);
    plain.kernels = Kernels::plain;  // fused attention cannot be differentiated twice
    seed_dropout(device.place, plain.seed);
    const at::Tensor logits = span_logits(working, encode(config, working, packed, plain), plain);
    const at::Tensor loss = span_loss_sum(logits, packed) / std::ssize(batch);
    // H v is the gradient of (gradient · v), so H itself is never formed (Pearlmutter, 1994).
    std::vector<at::Tensor> terms;
    for (const auto& [name, part] : gradient_of(loss, working, /*keep_graph=*/true)) {
      terms.push_back((part * vector.at(name)).sum());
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

double Network::loss_sum(const Loss& loss, const Weights& weights, const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  const Pass pass{kernels};
  double sum = 0;
  for (const auto piece : split_batch(batch, piece_tokens)) {
    const Packed packed = pack(piece, device.place);
    sum += loss.sum({config, weights, packed, pass, encode(config, weights, packed, pass)}).item<double>();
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
          kernels = checked_kernels(packed, config.heads, config.width / config.heads, type, reporter, config.reach);
        }
        checked = true;
      }
      work();
      if (graphs && !graphs->failure().empty()) {
        reporter.warn(strf("CUDA graphs fail on this device, so training is slower: {}", graphs->failure()));
        graphs.reset();
      }
      return;
    } catch (const c10::Error& error) {
      if (!is_out_of_memory(error)) throw Error(strf("LibTorch failed: {}", error.what_without_backtrace()));
      if (std::exchange(graphs, nullptr)) continue;  // they hold memory of their own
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
