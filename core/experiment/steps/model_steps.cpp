#include <set>

#include "core/base/lock.h"
#include "core/data/read.h"
#include "core/data/subset.h"
#include "core/experiment/steps/damage.h"
#include "core/experiment/steps/step_files.h"
#include "core/experiment/steps/steps.h"

namespace outspan {
namespace {

// A step is named after the contents that the folder had when it was planned.
void require_unchanged(const std::string& folder, const std::string& contents) {
  if (model_contents(folder) == contents) return;
  throw InputError(strf(
      "The model in {} has changed or gone since this run was planned; put it back, or start the experiment again.",
      folder));
}

TrainJob job_of(const TrainSpec& spec, const Path& folder, const StepContext& context) {
  if (!spec.head_contents.empty()) require_unchanged(spec.settings.mlm_head, spec.head_contents);
  TrainJob job{.model = usable_model(spec.model, context),
               .settings = spec.settings,
               .predict = spec.predict,
               .folder = folder,
               .evaluate_start = !facts_of(spec.settings.method).answers_questions(),
               .checkpoint_every = spec.checkpoint_every};
  for (const TrainingData& data : spec.data) add_training_data(job, data, context.steps);
  for (const Watch& watch : spec.watch) {
    job.evaluations.push_back({watch.data, load_questions(context.steps, watch.data), watch.selects});
  }
  return job;
}

Path make_again(const std::string& log, const StepContext& context) {
  const FileLock lock = FileLock::take(context.steps / log / "again.lock");
  if (const auto made_meanwhile = weights_folder(context.steps, log)) return *made_meanwhile;
  context.reporter.note("The weights that this step starts from were not kept, so they are being made again.");
  Path folder = retrained_folder(context.steps, log);
  if (const auto end = load_trial_end(context.steps / log)) {
    TrainJob job = job_of(trial_spec(context.steps, log), folder, context);
    // A search's pauses are evaluated too, so the kept update may be one of them.
    for (const double share : end->pauses) {
      job.pause_at_share = share;
      context.engine.train(job, context.reporter);
    }
  } else {
    average_into(std::get<AverageSpec>(load_spec(context.steps, log)), folder, context);
  }
  seal_folder(folder);
  return folder;
}

}  // namespace

void average_into(const AverageSpec& spec, const Path& folder, const StepContext& context) {
  std::vector<std::string> models;
  models.reserve(spec.models.size());
  for (const ModelRef& model : spec.models) models.push_back(usable_model(model, context));
  context.engine.average(models, folder, context.reporter);
}

std::string usable_model(const ModelRef& model, const StepContext& context) {
  const Origin origin = origin_of(context.steps, model);
  if (!origin.model.hub.empty()) return origin.model.hub;
  if (origin.log.empty()) {
    require_unchanged(origin.model.path, origin.model.contents);
    return origin.model.path;
  }
  if (const auto end = load_trial_end(context.steps / origin.log); end && !end->diverged.empty())
    throw Error(end->diverged);
  const std::optional<Path> folder = weights_folder(context.steps, origin.log);
  return folder ? *folder : make_again(origin.log, context);
}

void train_trial(const TrainSpec& spec, const std::string& log, double share, const StepContext& context) {
  TrainJob job = job_of(spec, context.steps / log, context);
  job.pause_at_share = share;
  TrialEnd end = load_trial_end(job.folder).value_or(TrialEnd());
  try {
    end.kept_update = context.engine.train(job, context.reporter).kept_update;
  } catch (const Diverged& error) {
    // The other trials of a sweep go on. Whatever needs this one's weights fails with this message.
    end.diverged = error.what();
    context.reporter.warn(end.diverged);
    drop_weights(context.steps, log);
  }
  if (!end.reached(share)) end.pauses.push_back(share);
  save_trial_end(job.folder, end);
}

void execute(const TrainSpec& spec, const StepContext& context) {
  train_trial(spec, context.id, 1, context);
}

void execute(const AverageSpec& spec, const StepContext& context) {
  average_into(spec, context.folder(), context);
}

}  // namespace outspan
