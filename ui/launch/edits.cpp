#include "ui/launch/edits.h"

#include <algorithm>

#include "core/data/read.h"
#include "core/experiment/file/experiment.h"
#include "core/experiment/file/roles.h"

namespace outspan {
namespace {

const Place groups("/data");
const Place models("/models");
const Place hold_out("/hold_out");
const Place starter_uses("/models/1/stages/0/data");
constexpr double held_out_share = 0.25;

bool has(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

// The first of `wanted` that is there, or else any.
std::string prefer(const Names& present, const Names& wanted) {
  const auto found = std::ranges::find_first_of(wanted, present);
  return found != wanted.end() ? *found : present.empty() ? "" : present.front();
}

std::string training_group(const Names& present) {
  return prefer(present, {"ood_train", "id_train"});
}

std::string evaluation_group(const Names& present) {
  return prefer(present, {"ood_val", "id_val", "ood_test"});
}

Names keys_of(const Json& object) {
  Names keys;
  for (const auto& [key, value] : object.items()) keys.push_back(key);
  return keys;
}

struct StarterData {
  Json groups = Json::object();
  Json hold_out;  // null if there are files of their own to evaluate on
};

// Files that would be both trained and scored on are split by passage.
StarterData starter_data(const DataGroups& opened) {
  if (opened.empty()) {
    return {{{"ood_train", Names{"outspan:sample/oodomain_train"}}, {"ood_val", Names{"outspan:sample/oodomain_val"}}}};
  }
  StarterData data;
  for (const auto& [role, paths] : opened) data.groups[role] = Names(paths.begin(), paths.end());
  const Json trained = data.groups[training_group(keys_of(data.groups))];
  if (!opened.contains("ood_train") && !opened.contains("id_train")) data.groups["ood_train"] = trained;
  if (!opened.contains("ood_val") && !opened.contains("id_val")) data.groups["ood_val"] = trained;
  const std::string evaluated = evaluation_group(keys_of(data.groups));
  if (data.groups[evaluated] == trained) data.hold_out[evaluated] = held_out_share;
  return data;
}

// A recipe's group that nothing opened has filled, and that it finds no files for.
bool is_missing(const Json& paths) {
  const Json first = paths.is_array() && !paths.empty() ? paths.front() : paths;
  return first.is_string() ? is_absent_course_folder(first.get<std::string>()) : paths.empty();
}

// What cannot be listed is left out here, and reported by the planner.
Names datasets_of_group(const Draft& draft, const std::string& group) {
  // The parser knows how paths are spelt, and the rest of the draft may not parse.
  const Json alone{{"version", 1},
                   {"data", Json{{group, draft.at(groups / group)}}},
                   {"evaluate", group},
                   {"models", Json{{"name", "any"}}}};
  try {
    Names names;
    const Experiment experiment = parse_experiment(alone, fs::current_path());
    for (const Path& path : experiment.data.at(group)) {
      for (const Path& file : list_data_files(path)) names.push_back(dataset_name(file));
    }
    return names;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Json starter_experiment(const DataGroups& opened) {
  const StarterData data = starter_data(opened);
  const Names present = keys_of(data.groups);
  const Json stage{{"data", Names{training_group(present)}}, {"lr", 3e-5}, {"epochs", 2}, {"seed", 42}};
  Json starter{{"version", 1},
               {"name", "fine-tune"},
               {"data", data.groups},
               {"evaluate", Names{evaluation_group(present)}},
               {"models",
                {{{"name", "baseline"}, {"from", "distilbert/distilbert-base-cased-distilled-squad"}},
                 {{"name", "fine-tuned"}, {"from", "baseline"}, {"stages", Json::array({stage})}}}}};
  if (!data.hold_out.is_null()) starter["hold_out"] = data.hold_out;
  return starter;
}

bool fits_short_form(const Draft& draft) {
  const auto only = [&draft](const Place& place, const Names& keys) {
    return std::ranges::all_of(draft.keys_at(place), [&keys](const std::string& key) { return has(keys, key); });
  };
  const Place stage = models / 1 / "stages" / 0;
  return only(Place(), {"version", "name", "description", "data", "datasets", "hold_out", "evaluate", "models"}) &&
         draft.items_at(models).size() == 2 && only(models / 0, {"name", "from"}) &&
         only(models / 1, {"name", "from", "stages"}) &&
         draft.at(models / 1 / "from") == draft.at(models / 0 / "name") &&
         draft.items_at(models / 1 / "stages").size() == 1 && only(stage, {"data", "lr", "epochs", "seed"}) &&
         std::ranges::all_of(draft.items_at(stage / "data"), [&](const Place& use) { return only(use, {"use"}); });
}

void renew_starter_data(Draft& draft, const DataGroups& opened) {
  const StarterData data = starter_data(opened);
  if (data.groups == draft.at(groups)) return;
  draft.reshape(groups, data.groups);
  draft.set(hold_out, data.hold_out);
  const Names present = draft.keys_at(groups);
  const Names choices = data_choices(draft);
  Json uses = Json::array();
  for (const Place& entry : draft.items_at(starter_uses)) {
    if (has(choices, draft.text_at(entry / "use"))) uses.push_back(draft.at(entry));
  }
  draft.set(starter_uses, uses.empty() ? new_stage(draft, /*pretraining=*/false)["data"] : uses);
  // The group that stood in while no validation data was open gives way too.
  Names evaluate = draft.texts_at(Place("/evaluate"));
  std::erase_if(evaluate, [&](const std::string& group) { return !has(present, group) || group.ends_with("_train"); });
  draft.reshape(Place("/evaluate"), evaluate.empty() ? Names{evaluation_group(present)} : evaluate);
}

void train_starter_on(Draft& draft, Names datasets) {
  // Of a file that is split, the rest is trained on and never the part held out.
  for (std::string& dataset : datasets) {
    const std::size_t slash = dataset.find('/');
    if (draft.at(hold_out / dataset.substr(0, slash)).is_null()) continue;
    dataset.replace(0, slash, training_group(draft.keys_at(groups)));
  }
  draft.reshape(starter_uses, data_uses(draft, datasets));
}

Json with_opened_data(Json document, const DataGroups& opened, bool shipped_too) {
  for (const auto& [role, paths] : opened) {
    if (!document.contains(groups / role) || !document["data"].is_object()) continue;
    const Json& old = document[groups / role];
    const Json first = old.is_array() && !old.empty() ? old.front() : old;
    const bool shipped = first.is_string() && first.get<std::string>().starts_with("outspan:");
    if (shipped_too || !shipped) document[groups / role] = Names(paths.begin(), paths.end());
    if (document.contains(hold_out / role)) document[hold_out].erase(role);
  }
  for (const DataRole& role : all_roles()) {
    const Place group = groups / role.name;
    if (!document.contains(group) || opened.contains(role.name)) continue;
    if (!is_missing(document[group]) && !document.contains(hold_out / role.name)) continue;
    const auto trained = opened.find(role.name.substr(0, role.name.find('_')) + "_train");
    const bool splits = role.name.ends_with("_val") && trained != opened.end();
    document[group] = splits ? Names(trained->second.begin(), trained->second.end()) : Names();
    if (splits) document[hold_out / role.name] = held_out_share;
  }
  if (document.contains(hold_out) && document[hold_out].empty()) document.erase("hold_out");
  return document;
}

Names data_choices(const Draft& draft) {
  Names choices;
  for (const std::string& group : draft.keys_at(groups)) {
    choices.push_back(group);
    for (const std::string& dataset : datasets_of_group(draft, group)) choices.push_back(group + "/" + dataset);
  }
  return choices;
}

Json data_uses(const Draft& draft, const Names& datasets) {
  Json uses = Json::array();
  for (const std::string& group : draft.keys_at(groups)) {
    const Names all = datasets_of_group(draft, group);
    Names chosen;
    for (const std::string& dataset : all) {
      if (has(datasets, group + "/" + dataset)) chosen.push_back(group + "/" + dataset);
    }
    if (!chosen.empty() && chosen.size() == all.size()) chosen = {group};
    for (const std::string& use : chosen) uses.push_back({{"use", use}});
  }
  return uses;
}

Names datasets_in(const Draft& draft, const Place& stage) {
  Names names;
  for (const Place& entry : draft.items_at(stage / "data")) {
    const std::string use = draft.text_at(entry / "use");
    const auto slash = use.find('/');
    for (const std::string& name :
         slash == std::string::npos ? datasets_of_group(draft, use) : Names{use.substr(slash + 1)}) {
      if (!has(names, name)) names.push_back(name);
    }
  }
  return names;
}

Names earlier_models(const Draft& draft, const Place& model) {
  Names names;
  for (const Place& other : draft.items_at(models)) {
    if (other == model) break;
    names.push_back(draft.text_at(other / "name"));
  }
  return names;
}

void rename_model(Draft& draft, const Place& model, const std::string& name) {
  const std::string old = draft.text_at(model / "name");
  const Names all = earlier_models(draft, Place());
  // While two models share a name, there is no telling which of them a mention means.
  const bool clear = std::ranges::count(all, old) == 1 && !has(all, name) && !name.empty();
  draft.set(model / "name", name);
  if (!clear) return;
  for (const Place& other : draft.items_at(models)) {
    std::vector<Place> mentions = draft.items_at(other / "ensemble" / "of");
    mentions.insert(mentions.end(), {other / "from", other / "ensemble" / "of"});
    for (const Place& mention : mentions) {
      if (draft.at(mention) == Json(old)) draft.set(mention, name);
    }
  }
}

void add_model(Draft& draft, Json model) {
  if (!model.is_object()) model = Json::object();
  const Names taken = earlier_models(draft, Place());
  const std::string stem =
      model.contains("name") && model["name"].is_string() ? model["name"].get<std::string>() : "model";
  std::string name = stem;
  for (int number = 2; has(taken, name); ++number) name = strf("{} {}", stem, number);
  model["name"] = name;
  draft.append(models, std::move(model));
}

Json new_stage(const Draft& draft, bool pretraining) {
  Json stage{{"data", Json::array({Json{{"use", training_group(draft.keys_at(groups))}}})}};
  if (pretraining) stage["method"] = "mlm";
  return stage;
}

Place apply_rate(Draft& draft, const RateRequest& request) {
  for (const Place& model : draft.items_at(models)) {
    const Place stage = model / "stages" / request.stage;
    if (draft.text_at(model / "name") != request.model || !draft.at(stage).is_object()) continue;
    Json rates = draft.at(stage / "lr");
    if (request.dataset.empty()) {
      rates = request.lr;
    } else {
      if (!rates.is_object()) rates = Json{{"*", rates.is_null() ? Json(TrainSettings().lr) : rates}};
      rates[request.dataset] = request.lr;
    }
    draft.reshape(stage / "lr", rates);
    return model;
  }
  throw InputError(strf("The experiment has no model '{}' any more; clone its run again.", request.model));
}

}  // namespace outspan
