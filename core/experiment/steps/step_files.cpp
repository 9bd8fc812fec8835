#include "core/experiment/steps/step_files.h"

#include "core/base/lock.h"
#include "core/experiment/record_json.h"
#include "core/experiment/steps/damage.h"

namespace outspan {

OUTSPAN_RECORD(TrialEnd, kept_update, diverged, pauses)
OUTSPAN_RECORD(FoldScores, questions, start, trials, gain, error)
OUTSPAN_RECORD(Choice, log, update, score, folds, averaged)

namespace {

bool present(const Path& path) {
  std::error_code unknown;
  return fs::exists(path, unknown);
}

template <class Record>
std::optional<Record> load_record(const Path& file) {
  return present(file) ? std::optional(read_json(file).get<Record>()) : std::nullopt;
}

}  // namespace

Path lock_file(const Path& steps, const StepId& id) {
  return steps / id / "step.lock";
}

Path data_file(const Path& steps, const StepId& id) {
  return steps / id / "data.json";
}

Path answers_file(const Path& steps, const StepId& id) {
  return steps / id / "predictions.json";
}

void save_spec(const Path& steps, const StepId& id, const Json& spec) {
  write_json(steps / id / "step.json", spec);
}

Spec load_spec(const Path& steps, const StepId& id) {
  return spec_from_json(read_json(steps / id / "step.json"));
}

void mark_done(const Path& steps, const StepId& id) {
  seal_folder(steps / id);
}

bool is_done(const Path& steps, const StepId& id) {
  return present(steps / id / "done");
}

bool is_done_elsewhere(const Path& steps, const StepId& id) {
  // NFS remembers for up to a minute that a name was absent. Opening the folder makes it ask the server again.
  std::error_code unknown;
  const fs::directory_iterator opened(steps / id, unknown);
  return is_done(steps, id);
}

StepState step_state(const Path& steps, const StepId& id) {
  // The lock is read first: a step that ends between the two looks is then seen as done, never as waiting.
  const bool held = FileLock::is_held(lock_file(steps, id));
  return is_done(steps, id) ? StepState::done : held ? StepState::running : StepState::waiting;
}

void add_reader(const Path& steps, const StepId& id, const StepId& reader) {
  append_file(steps / id / "readers" / reader, "");
}

std::vector<StepId> readers_of(const Path& steps, const StepId& id) {
  std::vector<StepId> readers;
  std::error_code unknown;
  for (const auto& entry : fs::directory_iterator(steps / id / "readers", unknown)) {
    // A reader's folder goes when its run is deleted.
    if (present(steps / entry.path().filename())) readers.push_back(entry.path().filename());
  }
  return readers;
}

void save_trial_end(const Path& folder, const TrialEnd& end) {
  write_json(folder / "trial.json", end);
}

std::optional<TrialEnd> load_trial_end(const Path& folder) {
  return load_record<TrialEnd>(folder / "trial.json");
}

void save_choice(const Path& steps, const StepId& id, const Choice& choice) {
  write_json(steps / id / "choice.json", choice);
}

std::optional<Choice> read_choice(const Path& steps, const StepId& id) {
  return load_record<Choice>(steps / id / "choice.json");
}

TrainSpec trial_spec(const Path& steps, const std::string& log) {
  const StepId step = log.substr(0, log.find('/'));
  Spec spec = load_spec(steps, step);
  if (auto* search = std::get_if<SearchSpec>(&spec)) {
    const std::size_t trial = std::stoul(log.substr(log.rfind('-') + 1));
    return search->trials.at(trial);
  }
  return std::get<TrainSpec>(spec);
}

Origin origin_of(const Path& steps, const ModelRef& model) {
  const std::optional<Choice> choice = model.step.empty() ? std::nullopt : read_choice(steps, model.step);
  if (!choice) return {model, model.step};
  if (choice->averaged) return {{}, search_average_log(model.step)};
  if (choice->log.starts_with(model.step)) return {{}, choice->log};
  if (!choice->log.empty()) return {{.step = choice->log}, choice->log};
  const Spec spec = load_spec(steps, model.step);
  const auto* search = std::get_if<SearchSpec>(&spec);
  return origin_of(steps, search ? search->trials.front().model : std::get<SelectSpec>(spec).model);
}

std::optional<Path> weights_folder(const Path& steps, const std::string& log) {
  if (present(steps / log / "model.safetensors")) return steps / log;
  // Making them again saves weights at each pause too, so only the mark says that these are the last.
  const Path again = retrained_folder(steps, log);
  return present(again / "done") && present(again / "model.safetensors") ? std::optional(again) : std::nullopt;
}

void drop_weights(const Path& steps, const std::string& log) {
  excuse_weights(steps / log);
  for (const Path& path :
       {steps / log / "model.safetensors", steps / log / "checkpoints", retrained_folder(steps, log)}) {
    fs::remove_all(path);
  }
}

std::optional<std::string> model_of(const Path& steps, const StepId& answers) {
  if (!is_done(steps, answers)) return std::nullopt;
  const Spec spec = load_spec(steps, answers);
  const auto* predict = std::get_if<PredictSpec>(&spec);
  if (!predict) return std::nullopt;
  const Origin origin = origin_of(steps, predict->model);
  if (origin.log.empty()) return origin.model.hub.empty() ? origin.model.path : origin.model.hub;
  const std::optional<Path> folder = weights_folder(steps, origin.log);
  return folder ? std::optional(folder->string()) : std::nullopt;
}

}  // namespace outspan
