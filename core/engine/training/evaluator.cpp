#include "core/engine/training/evaluator.h"

#include "core/analysis/io/prediction_file.h"
#include "core/analysis/scoring/score.h"
#include "core/base/interrupt.h"
#include "core/engine/inference/predictor.h"
#include "core/experiment/steps/events.h"

namespace outspan {

Evaluator::Evaluator(const TrainJob& job, const Model& model, const Reporter& reporter)
    : job_(job), model_(model), reporter_(reporter) {
  if (job.evaluations.empty()) return;
  const bool mlm = job.settings.method == Method::mlm;
  const WindowShape wanted = mlm ? WindowShape{job.settings.max_length, job.settings.overlap}
                                 : WindowShape{job.predict.max_length, job.predict.overlap};
  const WindowShape shape = fitting_shape(wanted, model, reporter);
  for (const Evaluation& evaluation : job.evaluations) {
    windows_.emplace_back(evaluation.dataset, model.tokenizer, shape,
                          mlm ? Windows::Use::passages : Windows::Use::prediction);
  }
}

Evaluator::Verdict Evaluator::evaluate(Network& network, const Weights& weights, std::int64_t update) const {
  const bool mlm = job_.settings.method == Method::mlm;
  Tally all;
  Tally selecting;
  for (std::size_t index = 0; index < windows_.size(); ++index) {
    const Tally tally = mlm ? fill_masks(network, weights, index, update) : answer(network, weights, index, update);
    all = {all.sum + tally.sum, all.count + tally.count};
    if (job_.evaluations[index].selects) selecting = {selecting.sum + tally.sum, selecting.count + tally.count};
  }
  Verdict verdict;
  if (selecting.count > 0) verdict.selection = mlm ? -selecting.mean() : selecting.mean();
  if (all.count > 0)
    verdict.summary = mlm ? strf("held-out loss {:.3f}", all.mean()) : strf("F1 {:.1f}", 100 * all.mean());
  return verdict;
}

Evaluator::Tally Evaluator::answer(Network& network, const Weights& weights, std::size_t index,
                                   std::int64_t update) const {
  const auto& [key, dataset, selects] = job_.evaluations[index];
  const Predictions predictions = answer_questions(network, weights, dataset, windows_[index], job_.predict, reporter_);
  const Scores scores = score(dataset, predictions);
  Evaluated event{update, key, dataset.name, scores.questions};
  if (scores.questions > 0) {
    event.em = scores.em();
    event.f1 = scores.f1();
  }
  event.decoder = job_.predict.decoder;
  event.predictions = strf("predictions/{}/{}.json", update, key);
  save_predictions(job_.folder / event.predictions, dataset, predictions);
  append_event(job_.folder, event);
  return {scores.f1_sum, scores.questions};
}

Evaluator::Tally Evaluator::fill_masks(Network& network, const Weights& weights, std::size_t index,
                                       std::int64_t update) const {
  const auto& [key, dataset, selects] = job_.evaluations[index];
  const std::span<const Window> windows = windows_[index].all();
  const Weights working = in_precision(weights, network.device.precision);
  constexpr std::size_t block = 32;
  Tally tally;
  for (std::size_t first = 0; first < windows.size(); first += block) {
    throw_if_interrupted();
    reporter_.progress({"Evaluating " + dataset.name, static_cast<std::int64_t>(first), std::ssize(windows)});
    Batch batch;
    for (const Window& window : windows.subspan(first, std::min(block, windows.size() - first))) {
      batch.push_back(sequence_of(windows_[index], window, Windows::Use::passages));
    }
    // Every evaluation, of any seed's run, masks the same tokens, so that their losses compare.
    mask_tokens(batch, job_.settings.mask_share, job_.settings.masking, model_.tokenizer, Random(0, "held out", first));
    network.run(batch, reporter_, [&] { tally.sum += network.mlm_loss(working, batch); });
    tally.count += count_masked(batch);
  }
  if (!std::isfinite(tally.sum)) throw Diverged("The held-out loss is no longer finite; lower the learning rate.");
  Evaluated event{update, key, dataset.name, std::ranges::count_if(dataset.questions, &Question::labelled)};
  if (tally.count > 0) event.mlm_loss = tally.mean();
  append_event(job_.folder, event);
  return tally;
}

}  // namespace outspan
