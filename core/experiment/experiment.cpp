#include "core/experiment/experiment.h"

#include <algorithm>
#include <set>

#include "core/base/install.h"
#include "core/experiment/stage_parser.h"

namespace outspan {
namespace {

constexpr int file_version = 1;
constexpr std::string_view shipped_prefix = "outspan:";
constexpr std::string_view default_model = "distilbert/distilbert-base-uncased";

Path resolve(const std::string& text, const Path& folder) {
  if (text.starts_with(shipped_prefix)) return resource(text.substr(shipped_prefix.size()));
  const char* home = std::getenv("HOME");
  if (text.starts_with("~/") && home) return Path(home) / text.substr(2);
  return fs::absolute(folder / text).lexically_normal();
}

// A model's folder wins over a Hub name, as in Transformers.
std::string resolve_model(const std::string& text, const Path& folder) {
  std::error_code unknown;
  const bool path = text.starts_with('.') || text.starts_with('~') || fs::is_directory(folder / text, unknown);
  return !text.empty() && path ? resolve(text, folder).string() : text;
}

bool has_model(const Experiment& experiment, const std::string& name) {
  return std::ranges::count(experiment.models, name, &ModelDescription::name) > 0;
}

Ensemble parse_ensemble(const Node& node, const Experiment& experiment) {
  node.allow_keys({"of", "by"});
  Ensemble ensemble;
  for (const Node& item : node.at("of").items()) {
    const std::string name = item.text();
    Names earlier;
    for (const ModelDescription& model : experiment.models) earlier.push_back(model.name);
    if (!has_model(experiment, name)) item.fail(strf("'{}' is not an earlier model; {}", name, suggest(name, earlier)));
    if (std::ranges::count(ensemble.members, name) > 0) item.fail("this model is listed twice; keep one.");
    ensemble.members.push_back(name);
  }
  node.read_key({"by"}, ensemble.by);
  return ensemble;
}

Published parse_published(const Node& node) {
  node.allow_keys({"source", "scores"});
  Published published{.source = node.at("source").text()};
  for (const auto& [split, scores] : node.at("scores").members()) {
    scores.allow_keys({"em", "f1"});
    scores.at("em").read({"em", "", 0, 100}, published.scores[split].em);
    scores.at("f1").read({"f1", "", 0, 100}, published.scores[split].f1);
  }
  return published;
}

void resolve_stage_models(Stage& stage, const Path& folder) {
  const auto resolve_heads = [&](std::vector<Variant>& variants) {
    for (Variant& variant : variants) variant.settings.mlm_head = resolve_model(variant.settings.mlm_head, folder);
  };
  resolve_heads(stage.variants);
  for (auto& [dataset, variants] : stage.dataset_variants) resolve_heads(variants);
  for (DataUse& use : stage.data) {
    for (AugmentSettings& augment : use.augment) {
      augment.forward = resolve_model(augment.forward, folder);
      augment.backward = resolve_model(augment.backward, folder);
    }
  }
}

ModelDescription parse_model(const Node& node, const Experiment& experiment, const Path& folder) {
  node.allow_keys({"name", "from", "stages", "ensemble", "decoder", "report", "published"});
  ModelDescription model{.name = node.at("name").text(), .from = std::string(default_model), .place = node.place()};
  if (has_model(experiment, model.name))
    node.at("name").fail(strf("two models are named '{}'; rename one.", model.name));
  if (const auto from = node.find("from")) {
    model.from = has_model(experiment, from->text()) ? from->text() : resolve_model(from->text(), folder);
  }
  if (const auto stages = node.find("stages")) {
    for (const Node& item : stages->items())
      resolve_stage_models(model.stages.emplace_back(parse_stage(item, experiment)), folder);
  }
  if (const auto ensemble = node.find("ensemble")) {
    if (node.find("from") || !model.stages.empty())
      ensemble->fail("an ensemble has no \"from\" or \"stages\"; remove them.");
    model.ensemble = parse_ensemble(*ensemble, experiment);
  }
  node.read_key({"decoder"}, model.decoder);
  if (const auto report = node.find("report")) model.report = report->flag();
  if (const auto published = node.find("published")) model.published = parse_published(*published);
  return model;
}

void check_version(const Node& root) {
  int version = 0;
  root.at("version").read({"version", "", 1, 1e6}, version);
  if (version > file_version) root.at("version").fail("a later release of Outspan wrote this file; update Outspan.");
}

// Applies `change` to every text in `value`, however deep.
void change_texts(Json& value, const std::function<std::string(const std::string&)>& change) {
  if (value.is_string()) value = change(value.get<std::string>());
  if (!value.is_structured()) return;
  for (Json& child : value) change_texts(child, change);
}

// `named` collects the models met so far: "from" means one of those before it means a folder.
void make_models_absolute(Json& value, const Path& folder, Names& named) {
  if (!value.is_structured()) return;
  for (const auto& [spelt, child] : value.items()) {
    const std::string key = plain_key(spelt);
    if (key == "from" && child.is_string() && std::ranges::count(named, child.get<std::string>()) > 0) continue;
    if (key == "from" || key == "mlm_head" || key == "forward" || key == "backward") {
      change_texts(child, [&](const std::string& text) { return resolve_model(text, folder); });
    } else {
      make_models_absolute(child, folder, named);
    }
  }
  const auto name = Node(value, "").find("name");
  if (name && name->value().is_string()) named.push_back(name->value().get<std::string>());
}

// JSON readers keep the last of two equal keys, which would hide a slip such as a second "lr".
Json read_without_repeats(const Path& file) {
  const std::string text = read_file(file);
  parse_json(text, file.string());
  std::vector<std::set<std::string>> open_objects;
  return Json::parse(text, [&](int, Json::parse_event_t event, const Json& value) {
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key && !open_objects.back().insert(value.get<std::string>()).second) {
      throw InputError(strf("{} gives {} twice in one object; keep one.", file.string(), value.dump()));
    }
    return true;
  });
}

}  // namespace

Experiment parse_experiment(const Json& document, const Path& folder) {
  const Node root(document, "");
  if (!document.is_object()) root.fail("an experiment must be a JSON object in { }.");
  check_version(root);
  Names keys = field_keys<PredictSettings>();
  keys.insert(keys.begin(), {"version", "name", "description", "data", "evaluate", "scale", "models"});
  root.allow_keys(keys);

  Experiment experiment{.name = "experiment"};
  if (const auto name = root.find("name")) experiment.name = name->text();
  root.read_key({"description"}, experiment.description);
  root.read_key({"scale", "", 1e-6, 1}, experiment.scale);
  for_each_field(experiment.predict, [&](const Field& field, auto& member) { root.read_key(field, member); });
  for (const auto& [group, paths] : root.at("data").members()) {
    if (group.empty() || group.find('/') != std::string::npos) paths.fail("name the group, without a '/'.");
    for (const std::string& path : paths.texts()) experiment.data[group].push_back(resolve(path, folder));
    if (!experiment.data.contains(group)) paths.fail("the group is empty; name a file or a folder.");
  }
  experiment.evaluate = parse_groups(root.at("evaluate"), experiment);
  if (experiment.evaluate.empty()) root.at("evaluate").fail("name at least one group to evaluate on.");
  for (const Node& item : root.at("models").items()) experiment.models.push_back(parse_model(item, experiment, folder));
  if (experiment.models.empty()) root.at("models").fail("add at least one model.");
  return experiment;
}

Json with_absolute_paths(Json document, const Path& folder) {
  if (!document.is_object()) return document;
  // A shipped file keeps its short name, which is right on every machine.
  const auto absolute = [&](const std::string& text) {
    return text.empty() || text.starts_with(shipped_prefix) ? text : resolve(text, folder).string();
  };
  Names named;
  for (const auto& [key, value] : document.items()) {
    if (plain_key(key) == "data") change_texts(value, absolute);
    if (plain_key(key) == "models") make_models_absolute(value, folder, named);
  }
  return document;
}

ExperimentFile open_experiment(const std::string& file_or_recipe) {
  const Path file = file_or_recipe;
  const Names recipes = recipe_names();
  std::error_code unknown;
  if (!fs::is_regular_file(file, unknown)) {
    if (std::ranges::count(recipes, file_or_recipe) > 0) {
      return {read_json(resource("recipes") / (file_or_recipe + ".json")), fs::current_path()};
    }
    if (!file.has_extension() && !file.has_parent_path()) {
      throw InputError(
          strf("'{}' is neither a file nor a recipe; {}", file_or_recipe, suggest(file_or_recipe, recipes)));
    }
  }
  return {read_without_repeats(file), fs::absolute(file).parent_path()};
}

Names recipe_names() {
  Names names;
  std::error_code unknown;
  for (const auto& entry : fs::directory_iterator(resource("recipes"), unknown)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace outspan
