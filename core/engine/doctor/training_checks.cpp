#include <ATen/ATen.h>

#include "core/base/clock.h"
#include "core/engine/doctor/checks.h"
#include "core/engine/training/learner.h"
#include "core/engine/training/trainer.h"

namespace outspan {
namespace {

TrainSettings short_run(Method method, std::int64_t updates) {
  TrainSettings settings{.method = method, .lr = 2e-5, .updates = updates, .batch_size = 3};
  settings.weight_decay = 0.01;
  settings.clip = 1e3;   // it runs, but hides no wrong scale
  settings.dropout = 0;  // a GPU draws other masks than the CPU
  settings.inner_steps = 2;
  return settings;
}

struct Learnt {
  Weights gradient;  // AdamW's running mean of them all
  Weights movement;
  Weights losses;
};

Learnt learn(const Patient& patient, const TrainSettings& settings, const Device& device, bool plain,
             const Reporter& reporter) {
  Model model = model_for_training(patient.specimen.folder(), settings, {});
  const Weights start = plus(model.weights, model.weights, 0);
  Learner learner(model, patient.data, settings, device, reporter, made_up_lessons(patient.data));
  if (plain) learner.network.kernels = Kernels::plain;
  std::vector<double> losses;
  const auto keep = [&](const std::optional<Updated>& event) {
    if (event) losses.push_back(event->metrics.sum());
  };
  for (std::int64_t update = 0; update < settings.updates; ++update) keep(learner.learn(update));
  keep(learner.finish());
  return {learner.optimizer.means, plus(model.weights, start, -1), {{"losses", at::tensor(losses, at::kDouble)}}};
}

// AdamW moves a weight as far for a faint gradient as for a strong one, so single tensors differ by much.
double movement_error(const Weights& found, const Weights& wanted) {
  return length_of(plus(wanted, found, -1)) / length_of(wanted);
}

double movement_limit(const Device& device) {
  return std::sqrt(tolerance_of(device));
}

}  // namespace

void check_method(const Patient& patient, Method method, Findings& findings) {
  const TrainSettings settings = short_run(method, 2);
  const Learnt wanted = learn(patient, settings, {}, /*plain=*/true, {});
  for (const Device& device : patient.precisions) {
    const Learnt found = learn(patient, settings, device, /*plain=*/false, findings.reporter);
    const double limit = tolerance_of(device);
    findings.measure(precision_name(device.precision) + " gradient", relative_error(found.gradient, wanted.gradient),
                     limit);
    findings.measure("loss", relative_error(found.losses, wanted.losses), limit / 10);
    findings.measure("update", movement_error(found.movement, wanted.movement), movement_limit(device));
  }
}

void check_resume(const Patient& patient, Findings& findings) {
  const Path& base = patient.specimen.folder();
  const Weights start = load_model(base).weights;
  TrainJob job{base, patient.data};
  job.settings = short_run(Method{}, 4);
  const auto movement = [&](const char* name, std::initializer_list<double> pauses) {
    job.folder = base / name;
    for (const double share : pauses) {
      job.pause_at_share = share;
      train_model(job, patient.device, findings.reporter);
    }
    return plus(load_model(job.folder).weights, start, -1);
  };
  const Weights plain = learn(patient, job.settings, {}, /*plain=*/true, {}).movement;
  findings.measure("update", movement_error(movement("resumed", {0.5, 1}), plain), movement_limit(patient.device));

  job.settings.dropout = 0.1;
  // A GPU adds in any order, so its runs do not repeat bit for bit.
  const double limit = patient.device.place.is_cpu() ? 0 : movement_limit(patient.device) / 2;
  const Weights unbroken = movement("unbroken", {1});
  findings.measure("with dropout, against an unbroken run", movement_error(movement("broken", {0.5, 1}), unbroken),
                   limit);
}

double time_updates(const Device& device, Findings& findings) {
  constexpr int batches = 8;
  const TrainSettings settings{.updates = 1'000'000};
  const Specimen specimen(Specimen::distilbert);
  Model model = specimen.model();
  // Windows as long as SQuAD's.
  const std::vector<Dataset> data{random_questions(batches * settings.batch_size, 100, 220)};
  const Reporter reporter{.warn = [&](const std::string& text) { findings.note(text); }};
  Learner learner(model, data, settings, device, reporter);

  std::int64_t update = 0;
  const auto rate_over = [&](double seconds) {
    const std::int64_t first = update;
    const Stopwatch watch;
    do {
      learner.learn(update++);
    } while (watch.seconds() < seconds);
    learner.finish();
    return static_cast<double>(update - first) / watch.seconds();
  };
  // A GPU first records a graph for each shape. Where one update takes long, warming up would add little but time.
  const double warming = rate_over(device.place.is_cuda() ? 10 : 0);
  const double rate = warming < 0.2 ? warming : rate_over(3);
  findings.note(strf("{:.2f} updates/s for a model of DistilBERT's size, at batch {} and {} tokens an update", rate,
                     settings.batch_size, learner.tokens / update));
  return rate;
}

}  // namespace outspan
