#include "core/engine/training/trainer.h"

#include <ATen/ATen.h>

#include "core/base/clock.h"
#include "core/base/interrupt.h"
#include "core/engine/training/checkpoint.h"
#include "core/engine/training/evaluator.h"
#include "core/engine/training/learner.h"
#include "core/engine/training/run_folder.h"

namespace outspan {
namespace {

constexpr double seconds_between_checkpoints = 300;
constexpr std::int64_t evaluations_in_run = 5;

class Trainer {
 public:
  Trainer(const TrainJob& job, Model& model, const Device& device, const Reporter& reporter)
      : job_(job),
        reporter_(reporter),
        model_(model),
        learner_(model, job.data, job.settings, device, reporter, job.lessons, job.predict.spacing),
        evaluator_(job, model, reporter) {
    if (job.settings.interpolate == 0) return;
    for (const auto& [name, weight] : model.weights) start_[name] = weight.clone();
  }

  std::int64_t total() const { return learner_.examples.total_updates(); }

  TrainOutcome run() {
    if (const auto saved = load_checkpoint(job_.folder, reporter_)) {
      restore(*saved);
      reporter_.note(strf("Resuming after update {} of {}.", update_, total()));
    }
    const std::string device = describe(learner_.network.device);
    reporter_.note(strf("Training for {} update{} on {}.", total(), total() == 1 ? "" : "s", device));
    append_event(job_.folder, Started{update_, device});
    try {
      train_until(last_update(job_, total()));
    } catch (const Interrupted&) {
      checkpoint();
      throw;
    }
    if (update_ < total()) checkpoint();
    require_finite_weights();
    save_model(model_, best_.empty() ? offered() : best_, job_.folder);
    return {update_, best_.empty() ? update_ : best_update_};
  }

 private:
  // The weights that are evaluated and saved. Part of the way back to the start, a model has forgotten less (Wortsman
  // et al., 2022).
  Weights offered() const {
    Weights weights = model_.weights;
    for (const auto& [name, start] : start_) weights[name] = weights[name].lerp(start, job_.settings.interpolate);
    return weights;
  }

  void train_until(std::int64_t last) {
    const std::int64_t interval = job_.settings.eval_every.value_or((total() - 1) / evaluations_in_run + 1);
    for (;;) {
      if (update_ >= last) log(learner_.finish());
      reporter_.progress({"Training", update_, total(), detail_.empty() ? detail_ : detail_ + verdict_});
      const bool due = update_ == 0 ? job_.evaluate_start : update_ % interval == 0 || update_ >= last;
      if (due && evaluated_ < update_) evaluate();
      if (update_ >= last) return;
      throw_if_interrupted();
      const auto& every = job_.checkpoint_every;
      if (every ? update_ % *every == 0 : since_checkpoint_.seconds() > seconds_between_checkpoints) checkpoint();

      log(learner_.learn(update_));
      ++update_;
    }
  }

  void log(const std::optional<Updated>& event) {
    if (!event) return;
    append_event(job_.folder, *event);
    losses_ = event->metrics.text();
    detail_ = strf("loss {:.3f}, {:.0f} tokens/s", event->metrics.sum(), event->tokens_per_s);
  }

  void evaluate() {
    log(learner_.finish());
    const Weights weights = offered();
    const auto [selection, summary] = evaluator_.evaluate(learner_.network, weights, update_);
    evaluated_ = update_;
    if (!summary.empty()) verdict_ = strf(", {} at {}", summary, update_);
    note_standing(summary);
    if (!selection || (!best_.empty() && *selection <= best_score_)) return;
    best_score_ = *selection;
    best_update_ = update_;
    for (const auto& [name, weight] : weights) {
      best_[name] = weight.to(at::kCPU, at::kFloat, /*non_blocking=*/false, /*copy=*/true);
    }
  }

  // A note, because progress is throttled, and the log of a short trial would hold none of it.
  void note_standing(const std::string& scores) const {
    std::string figures = losses_.empty() ? "" : "training " + losses_;
    if (!scores.empty()) figures += strf("{}evaluation {}", figures.empty() ? "" : "; ", scores);
    if (!figures.empty()) reporter_.note(strf("Update {} of {}: {}.", update_, total(), figures));
  }

  void require_finite_weights() const {
    for (const auto& [name, weight] : model_.weights) {
      if (!std::isfinite(weight.sum().item<float>())) {
        throw Diverged(strf("The weights stopped being finite by update {}; lower the learning rate.", update_));
      }
    }
  }

  // What a checkpoint holds besides the counters, by the prefix of its names there.
  std::map<std::string, Weights*> stores() {
    AdamW& optimizer = learner_.optimizer;
    return {{"weights/", &model_.weights},
            {"means/", &optimizer.means},
            {"squares/", &optimizer.squares},
            {"steps/", &optimizer.steps},
            {"best/", &best_}};
  }

  std::map<std::string, std::int64_t*> counters() {
    return {{"update", &update_},
            {"evaluated", &evaluated_},
            {"best_update", &best_update_},
            {"piece_tokens", &learner_.network.piece_tokens}};
  }

  void checkpoint() {
    if (saved_ == std::pair(update_, evaluated_) || update_ == 0) return;
    log(learner_.finish());
    NamedTensors tensors{{"best_score", at::scalar_tensor(best_score_, at::kDouble)}};
    for (const auto& [name, counter] : counters()) tensors[name] = at::scalar_tensor(*counter, at::kLong);
    for (const auto& [prefix, store] : stores()) {
      for (const auto& [name, tensor] : *store) tensors[prefix + name] = tensor;
    }
    save_checkpoint(job_.folder, update_, tensors);
    saved_ = {update_, evaluated_};
    since_checkpoint_ = {};
  }

  void restore(const NamedTensors& tensors) {
    const std::int64_t device_piece = learner_.network.piece_tokens;
    best_score_ = tensors.at("best_score").item<double>();
    for (const auto& [name, counter] : counters()) *counter = tensors.at(name).item<std::int64_t>();
    // On a CPU the pieces decide the rounding, which must repeat. A card never repeats it, and has its own best size.
    Network& network = learner_.network;
    network.piece_tokens = network.device.place.is_cuda() ? device_piece : std::min(network.piece_tokens, device_piece);
    for (const auto& [prefix, store] : stores()) {
      for (const auto& [name, tensor] : tensors) {
        if (!name.starts_with(prefix)) continue;
        at::Tensor& target = (*store)[name.substr(prefix.size())];
        target = target.defined() ? target.copy_(tensor) : tensor;
      }
    }
    saved_ = {update_, evaluated_};
  }

  const TrainJob& job_;
  const Reporter& reporter_;
  Model& model_;
  Learner learner_;
  Evaluator evaluator_;
  Weights start_;  // kept only to interpolate with

  std::int64_t update_ = 0;
  std::int64_t evaluated_ = -1;  // the last update whose evaluations are complete
  Weights best_;                 // empty if nothing selects
  std::int64_t best_update_ = 0;
  double best_score_ = 0;

  std::pair<std::int64_t, std::int64_t> saved_;  // update_ and evaluated_ at the last checkpoint
  Stopwatch since_checkpoint_;
  std::string losses_;  // of the latest update
  std::string detail_;
  std::string verdict_;
};

}  // namespace

TrainOutcome train_model(const TrainJob& job, const Device& device, const Reporter& reporter) {
  Model model = model_for_training(job.model, job.settings, reporter);
  RunFolder folder(job, model.folder);
  if (const auto outcome = folder.finished()) return *outcome;
  Trainer trainer(job, model, device, reporter);
  const TrainOutcome outcome = trainer.run();
  folder.record(outcome, trainer.total());
  return outcome;
}

}  // namespace outspan
