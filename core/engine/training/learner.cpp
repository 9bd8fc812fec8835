#include "core/engine/training/learner.h"

#include <ATen/ATen.h>

#include "core/base/clock.h"
#include "core/experiment/engine.h"

namespace outspan {
namespace {

std::optional<double> mean_of(const std::vector<at::Tensor>& losses) {
  if (losses.empty()) return std::nullopt;
  return at::stack(losses).mean().item<double>();
}

}  // namespace

Model model_for_training(const std::string& name, const TrainSettings& settings, const Reporter& reporter) {
  Model model = load_model(name, reporter);
  const Objective heads = heads_of(settings.method);
  if (heads.qa && !model.has(Part::qa_head)) {
    add_head(model, Part::qa_head, settings.seed);
    reporter.note(strf("{} has no question-answering head, so a new one is trained.", name));
  }
  if (!heads.mlm) {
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
                 const Reporter& listener)
    : model(start),
      settings(chosen),
      reporter(listener),
      examples(data, model.tokenizer, fitting_shape({settings.max_length, settings.overlap}, model, reporter), settings,
               reporter),
      network(model.config, device),
      optimizer(model.weights = moved_to(model.weights, device.place)) {
  if (settings.method == Method::reptile && settings.inner_steps == 1) {
    reporter.warn("With one inner step, Reptile is ordinary training; set inner_steps to 2 or more.");
  }
}

Updated Learner::learn(std::int64_t update) {
  const Stopwatch watch;
  const std::int64_t total = examples.total_updates();
  const UpdateGradient step =
      update_gradient(network, model.weights, examples, update, settings, model.tokenizer, reporter);
  if (settings.clip) clip_gradient(step.gradient, *settings.clip);
  const double rate = learning_rate(settings, update, total);
  optimizer.step(model.weights, step.gradient, rate, settings.weight_decay);

  // Reading the losses is the one wait for a GPU, so it comes after all the update's work is queued.
  Updated event{update + 1, total, mean_of(step.qa_losses), mean_of(step.mlm_losses), rate};
  if (!std::isfinite(event.qa_loss.value_or(0) + event.mlm_loss.value_or(0))) {
    throw Diverged(
        strf("The loss stopped being finite at update {}; lower the learning rate, or set clip.", event.update));
  }
  tokens += step.tokens;
  event.tokens_per_s = static_cast<double>(step.tokens) / watch.seconds();
  event.memory = memory_in_use(network.device);
  return event;
}

}  // namespace outspan
