#include "core/engine/speed.h"

#include "core/base/clock.h"
#include "core/data/subset.h"
#include "core/engine/inference/predictor.h"
#include "core/engine/memory.h"
#include "core/engine/training/learner.h"

namespace outspan {
namespace {

std::vector<bool> first_of(const Dataset& dataset, std::size_t count) {
  std::vector<bool> keep(std::min(count, dataset.questions.size()), true);
  keep.resize(dataset.questions.size());
  return keep;
}

double prediction_speed(const SpeedJob& job, Network& network, const Model& model, const Reporter& reporter) {
  std::size_t questions = 0;
  for (const Dataset& dataset : job.data) questions += dataset.questions.size();
  const std::size_t stride = (questions - 1) / job.questions + 1;
  const WindowShape shape = fitting_shape({job.settings.max_length, job.settings.overlap}, model, {});
  double tokens = 0;
  double seconds = 0;
  KeptLogits kept;
  for (const Dataset& dataset : job.data) {
    std::vector<bool> keep(dataset.questions.size());
    for (std::size_t i = 0; i < keep.size(); i += stride) keep[i] = true;
    const Dataset sample = keep_questions(dataset, keep);
    const Windows windows(sample, model.tokenizer, shape, Windows::Use::prediction);
    // A GPU meets every shape before it is timed. A CPU only needs the working copy of the weights.
    const Dataset first = keep_questions(sample, first_of(sample, network.device.place.is_cuda() ? job.questions : 8));
    answer_questions(network, model.weights, first, Windows(first, model.tokenizer, shape, Windows::Use::prediction),
                     job.predict, reporter, &kept);
    kept.blocks.clear();
    const Stopwatch watch;
    answer_questions(network, model.weights, sample, windows, job.predict, reporter, &kept);
    seconds += watch.seconds();
    for (const Window& window : windows.all()) tokens += window.length();
  }
  return tokens / seconds;
}

}  // namespace

Speed measure_speed(const SpeedJob& job, const Reporter& reporter) {
  const Device device = choose_device(job.device);
  if (device.fell_back) reporter.warn(device.why_cpu);
  TrainSettings settings = job.settings;
  settings.updates = job.updates + 1;
  Model model = model_for_training(job.model, settings, reporter);
  if (!model.has(Part::qa_head)) add_head(model, Part::qa_head, settings.seed);
  Learner learner(model, job.data, settings, device, reporter);
  Speed speed{describe(learner.network.device)};
  if (predicts_in_int8(device, job.predict.quantize)) speed.device += " for training and int8 for prediction";
  speed.predict_tokens_per_s = prediction_speed(job, learner.network, model, reporter);

  // The timed updates start where an epoch does. A GPU meets all their shapes first, as a long run soon has.
  const int first_warming = device.place.is_cuda() ? 0 : job.updates;
  for (int update = first_warming; update <= job.updates; ++update) learner.learn(update);
  learner.finish();
  learner.tokens = 0;
  const Stopwatch watch;
  for (int update = 0; update < job.updates; ++update) {
    reporter.progress({"Timing training", update, job.updates});
    learner.learn(update);
    speed.memory = std::max(speed.memory, memory_in_use(device.place));
  }
  learner.finish();
  speed.train_tokens_per_s = static_cast<double>(learner.tokens) / watch.seconds();
  speed.updates_per_s = job.updates / watch.seconds();
  return speed;
}

}  // namespace outspan
