#include "core/engine/cuda/graphs.h"

#include <ATen/ATen.h>
#include <ATen/ceil_div.h>

#include <utility>

#include "core/engine/out_of_memory.h"

namespace outspan {
namespace {

constexpr std::size_t most_graphs = 256;
constexpr std::int64_t unit = 128;
constexpr TokenId ignored = -100;  // by cross_entropy_loss

// At least one token, so that the count of sequences is fixed too.
Sequence filler_for(std::span<const Sequence> piece, const Objective& objective) {
  const std::int64_t tokens = count_tokens(piece);
  const std::int64_t masked = count_masked(piece);
  Sequence filler;
  filler.ids.resize(at::round_up(tokens + 1, tokens < 2048 ? unit : 2 * unit) - tokens);
  if (needs(objective, TaskHead::masked_lm))
    filler.masked.resize(at::round_up(masked + 1, unit) - masked, {0, ignored});
  return filler;
}

// Copies in one kernel for each pair of types.
class Copies {
 public:
  void add(const at::Tensor& to, const at::Tensor& from) {
    auto& [targets, sources] = groups_[{to.scalar_type(), from.scalar_type()}];
    targets.push_back(to);
    sources.push_back(from);
  }
  void run() const {
    for (const auto& [types, group] : groups_) at::_foreach_copy_(group[0], group[1]);
  }

 private:
  std::map<std::array<at::ScalarType, 2>, std::array<std::vector<at::Tensor>, 2>> groups_;
};

// Losses join the gradient under their metrics' names, which no weight has.
NamedTensors flattened(PieceGradients piece) {
  piece.gradient.merge(piece.losses);
  for (auto& [name, part] : piece.gradient) part = part.to_dense();
  return std::move(piece.gradient);
}

// In memory of its own, since the next replay overwrites `results`.
PieceGradients kept(const NamedTensors& results, const Objective& objective) {
  PieceGradients piece;
  Copies copies;
  for (const auto& [name, result] : results) {
    piece.gradient[name] = at::empty(result.sizes(), result.options().dtype(at::kFloat));
    copies.add(piece.gradient[name], result);
  }
  copies.run();
  for (const Loss* loss : objective) piece.losses.insert(piece.gradient.extract(loss->metric));
  return piece;
}

// An fp16 gradient may overflow, which is no fault of the graph's if the plain run's does too.
bool agree(const NamedTensors& found, const NamedTensors& wanted) {
  double error = 0;
  double size = 0;
  for (const auto& [name, tensor] : wanted) {
    error += (found.at(name).to(at::kFloat) - tensor).square().sum().item<double>();
    size += tensor.to(at::kFloat).square().sum().item<double>();
  }
  return !std::isfinite(size) || error <= 1e-3 * size;
}

}  // namespace

Graphs::Graphs(EncoderConfig config, const Device& device)
    : config_(std::move(config)), device_(device), recorder_(device.place) {}

std::optional<PieceGradients> Graphs::gradients(const Weights& weights, std::span<const Sequence> piece,
                                                const Objective& objective, const Pass& pass,
                                                const at::Tensor& factors) {
  if (!failure_.empty() || pass.kernels == Kernels::plain || count_tokens(piece) >= largest_graph) return std::nullopt;
  Batch filled(piece.begin(), piece.end());
  filled.push_back(filler_for(piece, objective));
  if (std::ssize(filled.back().ids) > config_.positions) return std::nullopt;
  Packed input = pack(filled, device_.place, unit);
  input.starts = input.starts.narrow(0, 0, std::ssize(piece));
  input.ends = input.ends.narrow(0, 0, std::ssize(piece));

  const auto as_numbers = [](auto... parts) { return std::array{static_cast<double>(parts)...}; };
  const DropoutRates& rates = pass.dropout;
  const std::pair key(objective, as_numbers(input.ids.size(0), piece.size(), input.longest, input.masked_at.size(0),
                                            rates.hidden, rates.attention, rates.attention_output, rates.qa));
  auto found = recordings_.find(key);
  if (found == recordings_.end() && recordings_.size() == most_graphs) return std::nullopt;
  const at::Tensor loaded_factors = load(weights, factors);
  if (found == recordings_.end()) {
    try {
      found = recordings_.emplace(key, record(input, objective, pass, loaded_factors)).first;
    } catch (const c10::Error& error) {
      if (is_out_of_memory(error)) throw;
      failure_ = first_line_of(error);
      return std::nullopt;
    }
  }
  Packed& recorded = *found->second.input;
  recorded.memory.copy_(input.memory);
  recorded.bounds.copy_(input.bounds);
  recorded.lengths = input.lengths;
  seed_dropout(device_.place, pass.seed);
  return kept(found->second.replay(), objective);
}

at::Tensor Graphs::load(const Weights& weights, const at::Tensor& factors) {
  if (!std::ranges::all_of(weights, [&](const auto& weight) { return working_.contains(weight.first); })) {
    for (const auto& [name, weight] : in_precision(weights, device_.precision)) {
      working_.try_emplace(name, at::empty_like(weight));
    }
  }
  at::Tensor& own_factors = factors_[factors.numel()];
  if (!own_factors.defined()) own_factors = at::empty_like(factors);
  Copies copies;
  copies.add(own_factors, factors);
  const bool mlm = weights.contains("mlm.decoder.bias");
  for (const auto& [name, copy] : working_) {
    if (mlm || !name.starts_with("mlm.")) copies.add(copy, weights.at(source_of(name, weights)));
  }
  copies.run();
  return own_factors;
}

Graphs::Recording Graphs::record(const Packed& input, const Objective& objective, const Pass& pass,
                                 const at::Tensor& factors) {
  const auto own = std::make_shared<Packed>(input);
  const Recorder::Work work = [=, this] {
    return flattened(piece_gradients(config_, as_leaves(working_), *own, objective, pass, factors));
  };
  if (!checked_.insert(objective).second) return {own, recorder_.record(work)};

  seed_dropout(device_.place, pass.seed);
  const NamedTensors plain = recorder_.rehearse(work);
  const Recorder::Work replay = recorder_.record(work);
  seed_dropout(device_.place, pass.seed);
  TORCH_CHECK(agree(replay(), plain), "a graph's gradient differs from the plain one.");
  return {own, replay};
}

}  // namespace outspan
