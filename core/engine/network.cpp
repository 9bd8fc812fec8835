#include "core/engine/network.h"

#include <ATen/ATen.h>

#include "core/engine/kernels/cpu.h"
#include "core/engine/out_of_memory.h"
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

// The last sequences go one by one, so that the threads end together.
std::vector<std::span<const Sequence>> pieces_for_one_thread(std::span<const Sequence> batch, std::int64_t tokens) {
  const std::size_t alone = std::min<std::size_t>(batch.size(), 3 * at::get_num_threads());
  auto pieces = split_batch(batch.first(batch.size() - alone), std::min<std::int64_t>(tokens, 576));
  for (const Sequence& sequence : batch.last(alone)) pieces.emplace_back(&sequence, 1);
  return pieces;
}

// Each piece packs the weights anew and adds a whole gradient, so pieces are as large as about 3 GB of values allow.
std::int64_t piece_tokens_on_cpu(const EncoderConfig& config) {
  const std::int64_t fitting = (std::int64_t{3} << 30) / footprint_of(config).token;
  return std::max<std::int64_t>(std::clamp<std::int64_t>(fitting / 64 * 64, 1536, 3200), 192 * at::get_num_threads());
}

Tactics tactics_on(const Device& device, const EncoderConfig& config) {
  const at::ScalarType precision = for_width(device, config.width).precision;
  if (!device.card) return {.precision = precision, .piece_tokens = piece_tokens_on_cpu(config)};
  Tactics tactics = tactics_for(*device.card, footprint_of(config), precision);
  if (environment("OUTSPAN_GRAPHS") == "0") tactics.graphs = false;
  // Flash attention refuses such heads, and has no term for distances.
  if (config.width / config.heads % 8 != 0 || std::holds_alternative<Deberta>(config.design))
    tactics.attention = CardAttention::padded;
  return tactics;
}

}  // namespace

Network::Network(const EncoderConfig& encoder, const Device& chosen)
    : Network(encoder, chosen, tactics_on(chosen, encoder)) {}

Network::Network(EncoderConfig encoder, Device chosen, const Tactics& tactics)
    : config(std::move(encoder)),
      device(std::move(chosen)),
      checked(device.place.is_cpu()),
      piece_tokens(tactics.piece_tokens) {
  device.precision = tactics.precision;
  if (device.card && tactics.attention == CardAttention::padded) kernels = Kernels::padded;
  if (tactics.graphs) graphs = std::make_unique<Graphs>(config, device);
}

Network Network::twice_differentiable() const {
  // One loss scale cannot keep two derivatives within fp16's range.
  // Its products are LibTorch's, which on a CPU are very slow in bf16 without instructions for it.
  const bool needs_fp32 = device.precision == at::kHalf || (device.place.is_cpu() && !instructions().avx512_bf16);
  const at::ScalarType precision = needs_fp32 ? at::kFloat : device.precision;
  Network twin(config, device, {.precision = precision, .piece_tokens = piece_tokens});
  twin.kernels = device.place.is_cpu() ? kernels : Kernels::plain;
  twin.checked = true;
  return twin;
}

std::string Network::tactics_text() const {
  std::string pieces = strf("{}, pieces of about {} tokens", precision_name(device.precision), piece_tokens);
  if (!device.card) return pieces;
  const char* const attention = kernels == Kernels::fused ? "flash" : kernels == Kernels::padded ? "padded" : "plain";
  return strf("{}, {} attention, {} CUDA graphs", pieces, attention, graphs ? "with" : "without");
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
  const Weights working = as_leaves(in_precision(weights, device.precision));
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
  const Pass pass{kernels};
  const auto answer = [&](std::span<const Sequence> piece) {
    const at::NoGradGuard no_gradients;
    return span_logits(weights, encode(config, weights, pack(piece, device.place), pass), pass);
  };
  // With enough pieces each thread takes its own, so that none waits for another or reads from its cache.
  if (device.place.is_cpu()) {
    const auto pieces = pieces_for_one_thread(batch, piece_tokens / at::get_num_threads());
    if (std::ssize(pieces) >= 4 * at::get_num_threads()) {
      std::vector<at::Tensor> parts(pieces.size());
      run_tasks(std::ssize(pieces), [&](std::int64_t index) { parts[index] = answer(pieces[index]); });
      return at::cat(parts);
    }
  }
  std::vector<at::Tensor> parts;
  for (const auto piece : split_batch(batch, piece_tokens)) parts.push_back(answer(piece));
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

void Network::check_kernels(const Batch& sample, const Reporter& reporter) {
  const Packed packed = pack(split_batch(sample, std::min<std::int64_t>(piece_tokens, 2048))[0], device.place);
  for (const at::ScalarType type : std::set{device.precision, at::kFloat}) {
    if (kernels == Kernels::plain) break;
    kernels = checked_kernels(packed, config.heads, config.width / config.heads, type, reporter, config.reach, kernels,
                              std::holds_alternative<Deberta>(config.design));
  }
  checked = true;
}

void Network::make_room(const Batch& sample, const std::exception& cause, const Reporter& reporter) {
  const bool graphs_hold_memory = graphs && graphs->in_use();
  if (graphs_hold_memory) graphs.reset();
  release_cached_blocks();
  if (graphs_hold_memory) {
    reporter.warn("The device ran out of memory, so CUDA graphs are given up and training is slower.");
    return;
  }
  if (piece_tokens <= 64)
    throw_does_not_fit("Even one window at a time", "lower max_length, choose a smaller model", cause);
  piece_tokens = std::min(piece_tokens, count_tokens(sample)) / 2 + 1;
}

void Network::run(const Batch& sample, const Reporter& reporter, const std::function<void()>& work) {
  const std::int64_t piece_before = piece_tokens;
  for (bool done = false; !done;) {
    try {
      if (!checked) check_kernels(sample, reporter);
      work();
      done = true;
    } catch (const std::exception& error) {
      if (is_out_of_memory(error)) {
        make_room(sample, error, reporter);
      } else if (dynamic_cast<const c10::Error*>(&error)) {
        throw Error(strf("LibTorch failed: {}; 'outspan doctor' checks the device.", first_line_of(error)));
      } else {
        throw;
      }
    }
  }
  if (piece_tokens < piece_before) {
    reporter.warn(
        strf("The device ran out of memory, so batches now run in pieces of {} tokens; an update still covers a whole "
             "batch.",
             piece_tokens));
  }
  if (graphs && !graphs->failure().empty()) {
    reporter.warn(strf("CUDA graphs fail on this device, so training is slower: {}", graphs->failure()));
    graphs.reset();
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
  const WindowShape shape{length, std::min(wanted.overlap, length / 3), wanted.spacing};
  reporter.warn(strf("{} reads at most {} tokens, so windows have that length and overlap by {}.", model.name,
                     shape.max_length, shape.overlap));
  return shape;
}

}  // namespace outspan
