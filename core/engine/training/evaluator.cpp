#include "core/engine/training/evaluator.h"

#include "core/analysis/io/prediction_file.h"
#include "core/base/interrupt.h"
#include "core/engine/inference/long_answers.h"
#include "core/engine/inference/predictor.h"
#include "core/engine/training/examples.h"
#include "core/experiment/answering.h"

namespace outspan {

Evaluator::Evaluator(const TrainJob& job, const Model& model, const Reporter& reporter)
    : job_(job), model_(model), reporter_(reporter) {
  if (job.evaluations.empty()) return;
  const bool mlm = !facts_of(job.settings.method).answers_questions();
  const WindowShape wanted =
      mlm ? WindowShape{job.settings.max_length, job.settings.overlap, job.predict.spacing} : shape_of(job.predict);
  const WindowShape shape = fitting_shape(wanted, model, reporter);
  for (const Evaluation& evaluation : job.evaluations) {
    windows_.emplace_back(evaluation.dataset, model.tokenizer, shape,
                          mlm ? Windows::Use::passages : Windows::Use::prediction);
    if (!mlm) warn_of_long_answers(evaluation.dataset, windows_.back(), job.predict.max_answer_tokens, reporter);
  }
}

Evaluator::Verdict Evaluator::evaluate(Network& network, const Weights& weights, std::int64_t update) const {
  const bool answers = facts_of(job_.settings.method).answers_questions();
  std::vector<Evaluated> all;
  std::vector<Evaluated> selecting;
  for (std::size_t index = 0; index < windows_.size(); ++index) {
    all.push_back(answers ? answer(network, weights, index, update) : fill_masks(network, weights, index, update));
    append_event(job_.folder, all.back());
    if (job_.evaluations[index].selects) selecting.push_back(all.back());
  }
  std::optional<double> selection = selection_score(pooled(selecting));
  if (selection && answers) *selection /= 100;  // checkpoints keep the best F1 as a share
  const Evaluated whole = pooled(all);
  return {selection, whole.f1 ? strf("F1 {:.1f}", *whole.f1) : whole.metrics.text()};
}

Evaluated Evaluator::answer(Network& network, const Weights& weights, std::size_t index, std::int64_t update) const {
  const auto& [key, dataset, selects] = job_.evaluations[index];
  const Predictions predictions = answer_questions(network, weights, dataset, windows_[index], job_.predict, reporter_);
  Evaluated event = evaluation_of(dataset, predictions);
  event.update = update;
  event.data = key;
  event.rules = answer_rules(job_.predict, dataset);
  event.decoder = job_.predict.decoder;
  event.predictions = strf("predictions/{}/{}.json", update, key);
  save_predictions(job_.folder / event.predictions, dataset, predictions, event.rules);
  return event;
}

Evaluated Evaluator::fill_masks(Network& network, const Weights& weights, std::size_t index,
                                std::int64_t update) const {
  const auto& [key, dataset, selects] = job_.evaluations[index];
  std::vector<Window> kept;
  std::ranges::remove_copy_if(windows_[index].all(), std::back_inserter(kept),
                              [&](const Window& window) { return is_cut_off(window, job_.settings); });
  const std::span<const Window> windows = kept;
  const Weights working = in_precision(weights, network.device.precision);
  constexpr std::size_t block = 32;
  Evaluated event{update, key, dataset.name, std::ranges::count_if(dataset.questions, &Question::labelled)};
  double sum = 0;
  for (std::size_t first = 0; first < windows.size(); first += block) {
    throw_if_interrupted();
    reporter_.progress({"Evaluating " + dataset.name, static_cast<std::int64_t>(first), std::ssize(windows)});
    Batch batch;
    for (const Window& window : windows.subspan(first, std::min(block, windows.size() - first))) {
      batch.push_back(sequence_of(windows_[index], window));
    }
    // Every evaluation, of any seed's run, masks the same tokens, so that their losses compare.
    mask_tokens(batch, job_.settings.mask_share, job_.settings.masking, model_.tokenizer, Random(0, "held out", first));
    network.run(batch, reporter_, [&] { sum += network.loss_sum(masked_lm_loss, working, batch); });
    event.tokens += count_masked(batch);
  }
  if (!std::isfinite(sum)) throw Diverged("The held-out loss is no longer finite; lower the learning rate.");
  if (event.tokens > 0) event.metrics[masked_lm_loss.metric] = sum / static_cast<double>(event.tokens);
  return event;
}

}  // namespace outspan
