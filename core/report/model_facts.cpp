#include "core/report/model_facts.h"

#include <algorithm>
#include <set>

#include "core/base/hash.h"
#include "core/experiment/field_json.h"

namespace outspan {
namespace {

using ModelFacts = std::vector<ModelFact>;

std::string value_text(const Json& value) {
  if (value.is_number_float()) return strf("{:g}", value.get<double>());
  const std::string text = value.is_string() ? value.get<std::string>() : value.is_null() ? "" : value.dump();
  return text.empty() ? "not set" : text;
}

// A Hub name without its owner, or a folder without those above it.
std::string short_name(const std::string& model) {
  return (Path(model) / "").parent_path().filename();
}

// A fact for each setting, with every value that these give it.
template <class Settings>
ModelFacts setting_facts(const std::vector<Settings>& variants, const std::set<std::string>& always_shown) {
  std::map<std::string, Names> values;
  std::set<std::string> shown = always_shown;
  for (const Settings& settings : variants) {
    for_each_field(settings, [&](const Field& field, const auto& member) {
      add_once(values[field.key], value_text(field_to_json(member)));
    });
    const Json changed = settings_to_json(settings);
    for (const auto& [key, value] : changed.items()) shown.insert(key);
  }
  ModelFacts facts;
  for (const std::string& key : field_keys<Settings>()) {
    const std::string value = join(values[key], key == "seed" ? "and" : "or");
    const std::string brief = key == "method" ? value : strf("{} {}", key, short_name(value));
    facts.push_back({key, value, brief, !shown.contains(key)});
  }
  return facts;
}

const PlannedStep* find_step(const Plan& plan, const StepId& id) {
  const auto found = std::ranges::find(plan.steps, id, &PlannedStep::id);
  return found == plan.steps.end() ? nullptr : &*found;
}

// "ood_train/race". Only the title of the step that read a file keeps its group.
std::string data_title(const Plan& plan, const DataOrigin& origin) {
  const PlannedStep* step = find_step(plan, origin.whole);
  return step ? step->title.substr(step->title.find(' ') + 1) : origin.file.name;
}

std::string copies_text(const TrainingData& part, const AugmentSettings& settings) {
  std::string text = name_of(settings.method) + " copies";
  const Json changed = settings_to_json(settings);
  for (const auto& [key, value] : changed.items()) {
    if (key != "method") text += strf(", {} {}", key, value_text(value));
  }
  return part.originals && !part.replace ? text : text + ", in place of the originals";
}

std::string teacher_of(const Plan& plan, const StepId& lesson, StepSpecs& specs) {
  const auto* predict = specs.find<PredictSpec>(lesson);
  const PlannedStep* step = find_step(plan, lesson);
  if (!predict || !step) return "an ensemble";
  return predict->model.step.empty() ? step->base_model : step->base_model + ", tuned";
}

ModelFacts facts_of_data(const Plan& plan, const std::vector<const Trial*>& trials, StepSpecs& specs) {
  Names titles;
  Names shares;
  Names copies;
  Names methods;
  std::set<std::string> contents;
  Names teachers;
  for (const Trial* trial : trials) {
    if (trial->fold) continue;
    const TrainSpec* spec = specs.training(trial->log);
    if (!spec) return {};
    for (const TrainingData& part : spec->data) {
      const DataOrigin origin = specs.origin(part.data);
      add_once(titles, data_title(plan, origin));
      add_once(shares, strf("{:.3g}%", 100 * origin.scale * origin.kept));
      contents.insert(origin.file.contents);
      for (const StepId& id : part.lessons.value_or(std::vector<StepId>()))
        add_once(teachers, teacher_of(plan, id, specs));
      for (const StepId& id : part.copies) {
        const auto* augment = specs.find<AugmentSpec>(id);
        if (!augment) continue;
        add_once(copies, copies_text(part, augment->settings));
        add_once(methods, name_of(augment->settings.method));
      }
    }
  }
  const std::string data = join(titles, "and");
  const std::string share = join(shares, "and");
  const std::string checksum = sha256(join({contents.begin(), contents.end()})).substr(0, 8);
  const bool plain = copies.empty();
  return {{"Data", data, titles.size() == 1 ? data : "other data"},
          {"Data checksum", checksum, "other data", true},
          {"Share trained on", share, share + " of the data"},
          {"Augmentation", plain ? "none" : join(copies, "and"), plain ? "no copies" : join(methods, "and"), plain},
          {"Teachers", teachers.empty() ? "none" : join(teachers, "and"),
           teachers.empty() ? "no teacher" : "taught by " + short_name(teachers.front()), teachers.empty()}};
}

ModelFacts stage_facts(const Plan& plan, const std::vector<const Trial*>& trials, StepSpecs& specs) {
  ModelFacts facts = facts_of_data(plan, trials, specs);
  const bool each = !trials.front()->tuned_on.empty();
  facts.push_back({"Weights", each ? "one set for each dataset" : "one set for all datasets",
                   each ? "per dataset" : "all datasets", !each});
  std::vector<TrainSettings> variants;
  variants.reserve(trials.size());
  for (const Trial* trial : trials) variants.push_back(trial->settings);
  const char* length = variants.front().updates ? "steps" : "epochs";
  std::ranges::copy(setting_facts(variants, {"method", "lr", "batch_size", length}), std::back_inserter(facts));
  return facts;
}

// An ensemble's members may each have their own.
ModelFact starting_model(const PlannedModel& model) {
  std::vector<StepId> steps;
  for (const std::string& log : model.trials) steps.push_back(log.substr(0, log.find('/')));
  for (const PlannedResult* result : model.results) {
    steps.push_back(result->answers);
    steps.insert(steps.end(), result->members.begin(), result->members.end());
  }
  Names models;
  Names briefs;
  for (const StepId& id : steps) {
    const PlannedStep* step = find_step(*model.plan, id);
    if (!step || step->base_model.empty()) continue;
    add_once(models, step->base_model);
    add_once(briefs, short_name(step->base_model));
  }
  return {"Starting model", join(models, "and"), join(briefs, "and")};
}

Names seeds_of(const PlannedModel& model) {
  Names seeds;
  for (const std::vector<const Trial*>& stage : model.stages()) {
    for (const Trial* trial : stage) add_once(seeds, std::to_string(trial->settings.seed));
  }
  return seeds;
}

}  // namespace

void PlannedModel::add(const PlannedResult& result) {
  results.push_back(&result);
  for (const std::string& log : result.trials) add_once(trials, log);
}

std::vector<std::vector<const Trial*>> PlannedModel::stages() const {
  std::vector<std::vector<const Trial*>> grouped;
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (const std::string& log : trials) {
    const auto trial = std::ranges::find(plan->trials, log, &Trial::log);
    if (trial == plan->trials.end()) continue;
    const auto [place, added] = places.try_emplace({trial->model, trial->stage}, grouped.size());
    if (added) grouped.emplace_back();
    grouped[place->second].push_back(&*trial);
  }
  return grouped;
}

std::string stage_prefix(int stage) {
  return stage == 0 ? "" : strf("Stage {}: ", stage + 1);
}

std::vector<PlannedModel> planned_models(const Plan& plan) {
  std::vector<PlannedModel> models;
  const auto called = [&](const std::string& name) -> PlannedModel& {
    const auto found = std::ranges::find(models, name, &PlannedModel::name);
    return found != models.end() ? *found : models.emplace_back(&plan, name);
  };
  for (const PlannedResult& result : plan.results) called(result.model).add(result);
  for (const Trial& trial : plan.trials) {
    if (PlannedModel& model = called(trial.model); model.results.empty()) add_once(model.trials, trial.log);
  }
  return models;
}

std::vector<ModelFact> planned_facts(const PlannedModel& model, StepSpecs& specs) {
  ModelFacts facts{starting_model(model)};
  const StepId answers = model.results.empty() ? "" : model.results.front()->answers;
  if (const auto* ensemble = specs.find<EnsembleSpec>(answers)) {
    facts.push_back({"Members", join(ensemble->labels, "and"), strf("{} members", ensemble->labels.size())});
    if (const Names seeds = seeds_of(model); !seeds.empty())
      facts.push_back({"Members' seeds", join(seeds, "and"), "seed " + join(seeds, "and"), true});
    facts.push_back({"Combined by", name_of(ensemble->by), "by " + name_of(ensemble->by)});
    facts.push_back({"Answering: decoder", name_of(ensemble->decoder), "decoder " + name_of(ensemble->decoder)});
    return facts;
  }
  const auto* predict = specs.find<PredictSpec>(answers);
  if (const auto* average = predict ? specs.find<AverageSpec>(predict->model.step) : nullptr) {
    facts.push_back({"Combined by", strf("the mean of the weights of {} models", average->models.size()), "averaged"});
  }
  const auto add = [&](const std::string& prefix, const ModelFacts& more) {
    for (const ModelFact& fact : more) facts.push_back({prefix + fact.title, fact.value, fact.brief, fact.routine});
  };
  const std::vector<std::vector<const Trial*>> stages = model.stages();
  const std::string length = stages.empty() ? "none" : strf("{} stage{}", stages.size(), stages.size() > 1 ? "s" : "");
  facts.push_back({"Training", length, stages.empty() ? "untrained" : length, stages.size() == 1});
  for (int i = 0; i < std::ssize(stages); ++i) add(stage_prefix(i), stage_facts(*model.plan, stages[i], specs));
  if (predict) add("Answering: ", setting_facts(std::vector{predict->settings}, {"decoder"}));
  return facts;
}

}  // namespace outspan
