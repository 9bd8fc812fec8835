#include "core/engine/training/learner.h"

#include <ATen/ATen.h>
#include <ATen/DeviceAccelerator.h>

#include "core/engine/depth.h"
#include "core/engine/memory.h"
#include "core/engine/out_of_memory.h"
#include "core/engine/training/mentions.h"
#include "core/experiment/engine.h"

namespace outspan {
namespace {

// A copy from a GPU lands in pinned memory, and nothing waits for it.
at::Tensor fetch(const at::Tensor& number) {
  return number.to(at::kCPU, at::kFloat, /*non_blocking=*/true, /*copy=*/true);
}

std::optional<double> value_of(const at::Tensor& number) {
  return number.defined() ? std::optional(number.item<double>()) : std::nullopt;
}

// Marks the point that the card has been given work up to. Nothing on a CPU.
std::optional<c10::Event> mark(at::Device place) {
  if (!place.is_cuda()) return std::nullopt;
  c10::Event event(at::kCUDA, c10::EventFlag::BACKEND_DEFAULT);  // the kind that keeps its time
  event.record(at::accelerator::getCurrentStream(place.index()));
  return event;
}

// Takes the model's weights to the device first.
AdamW optimizer_for(Model& model, at::Device place) {
  model.weights =
      must_fit("The model " + model.name, "choose a smaller one", [&] { return moved_to(model.weights, place); });
  return must_fit("The optimiser's state, which is twice the model's size,", "choose a smaller model",
                  [&] { return AdamW(model.weights); });
}

// The heads learn at the full rate, and each layer below at `layer_decay` times that of the one above.
std::map<double, Weights> by_share_of_rate(const Weights& gradient, const TrainSettings& settings,
                                           const EncoderConfig& config) {
  std::map<double, Weights> groups;
  for (const auto& [name, part] : gradient) {
    groups[std::pow(settings.layer_decay, config.layers + 1 - depth_of(name, config))][name] = part;
  }
  return groups;
}

}  // namespace

Model model_for_training(const std::string& name, const TrainSettings& settings, const Reporter& reporter) {
  Model model = must_fit("The model " + name, "choose a smaller one", [&] { return load_model(name, reporter); });
  const MethodFacts& method = facts_of(settings.method);
  if (method.trains(TaskHead::span) && !model.has(Part::qa_head)) {
    add_head(model, Part::qa_head, settings.seed);
    reporter.note(strf("{} has no question-answering head, so a new one is trained.", name));
  }
  if (!method.trains(TaskHead::masked_lm)) {
    remove_head(model, Part::mlm_head);  // it would no longer suit the encoder
  } else if (model.has(Part::mlm_head)) {
    if (!settings.mlm_head.empty()) reporter.note(strf("{} keeps its own masked-LM head.", name));
  } else if (settings.mlm_head.empty()) {
    add_head(model, Part::mlm_head, settings.seed);
    reporter.note(
        strf("{} has no masked-LM head, so a new one is trained; mlm_head can name a model to take one from.", name));
  } else {
    borrow_mlm_head(model, load_model(settings.mlm_head, reporter));
    reporter.note(strf("{} has no masked-LM head, so that of {} is used.", name, settings.mlm_head));
  }
  return model;
}

Learner::Learner(Model& start, const std::vector<Dataset>& data, const TrainSettings& chosen, const Device& device,
                 const Reporter& listener, const std::vector<Predictions>& lessons, Spacing spacing)
    : model(start),
      settings(chosen),
      reporter(listener),
      network(model.config, device),
      optimizer(optimizer_for(model, device.place)),
      examples(examples_of(data, lessons, spacing)),
      runs_ahead(device.place.is_cuda()) {
  if (device.card) {
    const std::string free = size_text(static_cast<double>(device.card->free_bytes));
    reporter.note(strf("With {} free, the card trains in {}.", free, network.tactics_text()));
  }
  if (network.device.precision == at::kHalf) network.loss_scale = scaler_.emplace(device.place).scale;
  if (facts_of(settings.method).feed == Feed::support && settings.inner_steps == 1) {
    reporter.warn(
        strf("With one inner step, {} is ordinary training; set inner_steps to 2 or more.", name_of(settings.method)));
  }
}

Examples Learner::examples_of(const std::vector<Dataset>& data, const std::vector<Predictions>& lessons,
                              Spacing spacing) {
  const WindowShape shape = fitting_shape({settings.max_length, settings.overlap, spacing}, model, reporter);
  if (settings.mention == Mention::labelled || !facts_of(settings.method).trains(TaskHead::span))
    return {data, model.tokenizer, shape, settings, reporter, lessons};
  std::vector<Dataset> moved = data;
  for (Dataset& dataset : moved) choose_mentions(dataset, network, model, shape, reporter);
  return {moved, model.tokenizer, shape, settings, reporter, lessons};
}

std::optional<Updated> Learner::learn(std::int64_t update) {
  Queued next = queue(update);
  const std::optional<Updated> before = finish();
  queued_ = std::move(next);
  return runs_ahead ? before : finish();
}

Learner::Queued Learner::queue(std::int64_t update) {
  Queued queued{.begun = mark(network.device.place)};
  const std::int64_t total = examples.total_updates();
  const auto [gradient, losses, tokens_read] = update_gradient(network, model, examples, update, settings, reporter);
  const auto overflowed = scaler_ ? std::optional(scaler_->adapt_to(gradient)) : std::nullopt;
  if (settings.clip) clip_gradient(gradient, *settings.clip);
  const double rate = learning_rate(settings, update, total);
  for (const auto& [share, part] : by_share_of_rate(gradient, settings, model.config)) {
    optimizer.update(model.weights, part, share * rate, settings.weight_decay, overflowed);
  }

  queued.event = {.update = update + 1, .total = total, .lr = rate};
  queued.tokens = tokens_read;
  for (const std::string& metric : facts_of(settings.method).metrics) {
    if (losses.contains(metric)) queued.losses[metric] = fetch(losses.at(metric));
  }
  if (scaler_ && overflowed) {
    queued.skipped = fetch(*overflowed);
    queued.loss_scale = fetch(scaler_->scale);
  }
  queued.ended = mark(network.device.place);
  return queued;
}

std::optional<Updated> Learner::finish() {
  const std::optional<Queued> queued = std::exchange(queued_, std::nullopt);
  if (!queued) return std::nullopt;
  if (queued->ended) queued->ended->synchronize();
  Updated event = queued->event;
  const bool skipped = value_of(queued->skipped) == 1;
  if (skipped) {
    reporter.note(strf("Update {} overflowed fp16, so it is skipped and the loss scale is halved.", event.update));
  } else {
    for (const auto& [metric, loss] : queued->losses) event.metrics[metric] = loss.item<double>();
  }
  // An overflow without any scaling is the model's own.
  const bool diverged = skipped ? value_of(queued->loss_scale) < 1 : !std::isfinite(event.metrics.sum());
  if (diverged) {
    throw Diverged(
        strf("The loss stopped being finite at update {}; lower the learning rate, or set clip.", event.update));
  }
  tokens += queued->tokens;
  // A card times its own updates, since the processor hears of each end at uneven intervals.
  const double seconds =
      queued->begun && queued->ended ? queued->begun->elapsedTime(*queued->ended) / 1000 : queued->watch.seconds();
  event.tokens_per_s = static_cast<double>(queued->tokens) / seconds;
  event.memory = memory_in_use(network.device.place);
  return event;
}

}  // namespace outspan
