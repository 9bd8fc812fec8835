#include "core/engine/training/run_folder.h"

#include <ranges>
#include "core/base/hash.h"
#include "core/engine/training/checkpoint.h"
#include "core/experiment/field_json.h"
#include "core/experiment/plan/specs.h"
#include "core/experiment/steps/events.h"
#include "core/model/weight_files.h"

namespace outspan {
namespace {

constexpr int record_version = 1;

void add_dataset(Hasher& hasher, const Dataset& dataset) {
  const auto add = [&](const std::string& text) { hasher.add(std::to_string(text.size()) + ':' + text); };
  for (const Passage& passage : dataset.passages) add(passage.text);
  for (const Question& question : dataset.questions) {
    add(question.id);
    add(question.text);
    add(strf("{} {} {}", question.passage, question.unanswerable, question.source_id));
    for (const Answer& answer : question.answers) add(strf("{} {}", answer.span.value_or(Span{}).end, answer.text));
  }
}

// Contents count, not paths, so that a run resumes after its files have moved.
Json identity_of(const TrainJob& job, const Path& start) {
  Hasher data;
  for (const Dataset& dataset : job.data) add_dataset(data, dataset);
  for (const Prediction& lesson : job.lessons | std::views::join) {
    for (const Candidate& candidate : lesson.candidates)
      data.add(
          strf("{} {} {}", candidate.span.value_or(Span{}).end, candidate.text, candidate.probability.value_or(0)));
  }
  Hasher evaluations;
  for (const Evaluation& evaluation : job.evaluations) {
    evaluations.add(strf("{} {}", evaluation.key, evaluation.selects));
    add_dataset(evaluations, evaluation.dataset);
  }
  TrainSettings settings = job.settings;
  if (fs::is_directory(settings.mlm_head)) settings.mlm_head = model_contents(settings.mlm_head);
  return {{"model", weights_digest(start)},
          {"training_data", data.finish()},
          {"evaluation_data", evaluations.finish()},
          {"settings", settings_to_json(settings)},
          {"evaluation_settings", settings_to_json(job.predict)}};
}

// "lr" or "training data": what is not as it was. Empty if nothing.
Names differences(const Json& before, const Json& now) {
  Names names;
  for (const Json& change : Json::diff(before, now)) {
    std::string name = Json::json_pointer(change["path"].get<std::string>()).back();
    std::ranges::replace(name, '_', ' ');
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

// What a kill left of files that were being written. Only the trainer's own, since others may write here too.
void remove_partial_files(const Path& folder) {
  for (const auto& entry : std::vector(fs::recursive_directory_iterator(folder), {})) {
    const Path& file = entry.path();
    if (file.extension() == ".partial" && file.filename().string().find(".safetensors.") != std::string::npos) {
      fs::remove(file);
    }
  }
}

}  // namespace

std::int64_t last_update(const TrainJob& job, std::int64_t total) {
  return std::clamp<std::int64_t>(static_cast<std::int64_t>(job.pause_at_share * static_cast<double>(total) + 1e-9), 1,
                                  total);
}

RunFolder::RunFolder(const TrainJob& job, const Path& start) : job_(job) {
  const Path& folder = job.folder;
  const Path file = folder / "training.json";
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError(strf("{} is a file; name a folder for the model.", folder.string()));
  }
  const bool has_model = fs::exists(folder / "model.safetensors");
  if (!fs::exists(file) && (has_model || fs::exists(folder / "config.json") || fs::exists(folder / "checkpoints"))) {
    throw InputError(strf("{} already holds a model or checkpoints; name a new folder.", folder.string()));
  }
  make_folder(folder);
  lock_ = FileLock::try_take(folder / ".training.lock");
  if (!lock_)
    throw Error(strf("Another process is training in {}; wait for it, or name a new folder.", folder.string()));

  const Json identity = identity_of(job, start);
  if (fs::exists(file)) {
    record_ = read_json(file);
    if (!record_.is_object() || record_["version"] != record_version || !record_["made_from"].is_object()) {
      throw InputError(strf("{} was not written by this release of Outspan; name a new folder.", file.string()));
    }
    remove_partial_files(folder);
    // The first release recorded only the path of a head's folder.
    const Json::json_pointer head("/settings/mlm_head");
    Json& before = record_["made_from"];
    if (before.contains(head) && before[head] == job.settings.mlm_head) before[head] = identity.at(head);
    const Names changed = differences(before, identity);
    if (changed.empty()) return;
    if (has_model || has_checkpoint(folder)) {
      throw InputError(
          strf("{} holds a run that differs from this one in its {}; repeat that run's command to resume "
               "it, or name a new folder.",
               folder.string(), join(changed, "and")));
    }
    // That run failed before it saved anything, so only its log is in the way.
    fs::remove(event_log(folder));
  }
  record_ = {{"version", record_version}, {"model", job.model}, {"made_from", identity}};
  write_json(file, record_);
}

std::optional<TrainOutcome> RunFolder::finished() const {
  const TrainOutcome outcome{record_.value("updates", 0L), record_.value("kept_update", 0L)};
  const std::int64_t total = record_.value("total_updates", 0L);
  if (total < 1 || outcome.updates < last_update(job_, total)) return std::nullopt;
  // A search deletes the weights of a paused trial that has lost, and does not want them back.
  if (job_.pause_at_share >= 1 && !fs::exists(job_.folder / "model.safetensors")) return std::nullopt;
  if (outcome.updates == total) remove_checkpoints(job_.folder);
  return outcome;
}

void RunFolder::record(TrainOutcome outcome, std::int64_t total) {
  record_.update({{"total_updates", total}, {"updates", outcome.updates}, {"kept_update", outcome.kept_update}});
  write_json(job_.folder / "training.json", record_);
  if (outcome.updates == total) remove_checkpoints(job_.folder);
}

}  // namespace outspan
