#include "core/experiment/plan/specs.h"

#include <algorithm>

#include "core/base/hash.h"
#include "core/base/overloaded.h"
#include "core/experiment/plan/file_facts.h"
#include "core/experiment/record_json.h"
#include "core/model/weight_files.h"
#include "core/text/tokenizer_files.h"

namespace outspan {

OUTSPAN_RECORD(ModelRef, hub, path, contents, step)
OUTSPAN_RECORD(DataSpec, name, path, contents, options, reading)
OUTSPAN_RECORD(SplitSpec, data, part, share, fold)
OUTSPAN_RECORD(AugmentSpec, data, settings, contents)
OUTSPAN_RECORD(TrainingData, data, copies, originals, replace, shares_copies, lessons)
OUTSPAN_RECORD(Watch, data, selects)
OUTSPAN_RECORD(TrainSpec, model, data, watch, settings, predict, head_contents, checkpoint_every)
OUTSPAN_RECORD(CrossValidation, folds, margin, average)
OUTSPAN_RECORD(SearchSpec, trials, start, validation)
OUTSPAN_RECORD(SelectSpec, model, trials, start)
OUTSPAN_RECORD(PredictSpec, model, data, settings)
OUTSPAN_RECORD(AverageSpec, models)
OUTSPAN_RECORD(EnsembleSpec, data, members, labels, by, decoder)
OUTSPAN_RECORD(RewriteRule, find, replace, in, regex)
OUTSPAN_RECORD(Probe, name, rule, seed, questions)
OUTSPAN_RECORD(ProbeSpec, data, probe)

namespace {

// Raise a kind's version when the same spec would now give another result, so that old folders are not reused.
constexpr std::array<int, std::variant_size_v<Spec>> versions = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

constexpr std::size_t id_digits = 16;

// Where an input lies, and how often training is saved, change no result.
void forget_incidentals(Json& value) {
  if (!value.is_structured()) return;
  for (const char* key : {"path", "checkpoint_every"}) {
    if (value.is_object()) value.erase(key);
  }
  for (Json& child : value) forget_incidentals(child);
}

void add(std::vector<StepId>& needs, const std::vector<StepId>& more) {
  for (const StepId& id : more) {
    if (!id.empty()) add_once(needs, id);
  }
}

}  // namespace

Json spec_to_json(const Spec& spec) {
  Json json{{"kind", name_of(kind_of(spec))}, {"version", versions[spec.index()]}};
  std::visit([&](const auto& record) { to_json(json, record); }, spec);
  return json;
}

Spec spec_from_json(const Json& json) {
  const auto kind_name = json.at("kind").get<std::string>();
  const auto kind = named<StepKind>(kind_name);
  return record_at<Spec>(static_cast<std::size_t>(kind), json);
}

StepId step_id(const Spec& spec) {
  Json json = spec_to_json(spec);
  forget_incidentals(json);
  const std::string compact = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  return sha256(compact).substr(0, id_digits);
}

std::vector<StepId> needs_of(const Spec& spec) {
  std::vector<StepId> needs;
  const auto add_training = [&](const TrainSpec& train) {
    add(needs, {train.model.step});
    for (const TrainingData& part : train.data) {
      add(needs, {part.data});
      add(needs, part.copies);
      if (part.lessons) add(needs, *part.lessons);
    }
    for (const Watch& watch : train.watch) add(needs, {watch.data});
  };
  std::visit(Overloaded{
                 [](const DataSpec&) {},
                 [&](const SplitSpec& split) { add(needs, {split.data}); },
                 [&](const AugmentSpec& augment) { add(needs, {augment.data}); },
                 add_training,
                 [&](const SearchSpec& search) {
                   std::ranges::for_each(search.trials, add_training);
                   add(needs, search.start);
                   if (!search.validation) return;
                   for (const std::vector<StepId>& folds : search.validation->folds) add(needs, folds);
                 },
                 [&](const PredictSpec& predict) { add(needs, {predict.model.step, predict.data}); },
                 [&](const SelectSpec& select) {
                   add(needs, select.trials);
                   add(needs, select.start);
                 },
                 [&](const AverageSpec& average) {
                   for (const ModelRef& model : average.models) add(needs, {model.step});
                 },
                 [&](const EnsembleSpec& ensemble) { add(needs, ensemble.members); },
                 [&](const ProbeSpec& probe) { add(needs, {probe.data}); },
             },
             spec);
  return needs;
}

std::string model_contents(const Path& folder) {
  Hasher hasher;
  for (const char* name : {"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", "vocab.txt",
                           "vocab.json", "source.spm", "target.spm", "spiece.model"}) {
    if (fs::exists(folder / name)) hasher.add(name + remembered_sha256(folder / name));
  }
  for (const std::string& name : weight_file_names(folder)) {
    if (name != whole_weights && fs::exists(folder / name)) hasher.add(name + remembered_sha256(folder / name));
  }
  hasher.add(tokenizer_contents(folder));
  return hasher.finish();
}

}  // namespace outspan
