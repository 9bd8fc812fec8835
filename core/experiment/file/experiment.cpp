#include "core/experiment/file/experiment.h"

#include <algorithm>
#include <set>

#include "core/base/install.h"
#include "core/experiment/file/paths.h"
#include "core/experiment/file/stage_parser.h"

namespace outspan {
namespace {

constexpr int file_version = 1;
constexpr std::string_view default_model = "distilbert/distilbert-base-uncased";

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

PublishedLoss parse_published_loss(const Node& node) {
  node.allow_keys({"source", "on", "before", "after"});
  PublishedLoss loss{node.at("source").text(), node.at("on").texts()};
  node.at("before").read({"before"}, loss.before);
  node.at("after").read({"after"}, loss.after);
  return loss;
}

Published parse_published(const Node& node) {
  node.allow_keys({"source", "scores", "pretraining"});
  Published published{.source = node.at("source").text()};
  for (const auto& [split, scores] : node.at("scores").members()) {
    scores.allow_keys({"em", "f1"});
    scores.at("em").read({"em", "", 0, 100}, published.scores[split].em);
    scores.at("f1").read({"f1", "", 0, 100}, published.scores[split].f1);
  }
  if (const auto loss = node.find("pretraining")) published.pretraining = parse_published_loss(*loss);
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

// A group that is only submitted may stay empty until the user has test data.
void parse_data(const Node& root, const Path& folder, Experiment& experiment) {
  const std::optional<Node> submit = root.find("submit");
  const Names submitted = submit ? submit->texts() : Names();
  for (const auto& [group, paths] : root.at("data").members()) {
    if (group.empty() || group.find('/') != std::string::npos) paths.fail("name the group, without a '/'.");
    std::vector<Path>& files = experiment.data[group];
    for (const std::string& path : paths.texts()) files.push_back(resolve_path(path, folder));
    const bool optional = std::ranges::count(submitted, group) > 0;
    if (files.empty() && !optional) paths.fail("the group is empty; name a file or a folder.");
  }
  if (!submit) return;
  experiment.submit = parse_groups(*submit, experiment);
  std::erase_if(experiment.submit, [&](const std::string& group) { return experiment.data.at(group).empty(); });
}

void check_version(const Node& root) {
  int version = 0;
  root.at("version").read({"version", "", 1, 1e6}, version);
  if (version > file_version) root.at("version").fail("a later release of Outspan wrote this file; update Outspan.");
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
  keys.insert(keys.begin(),
              {"version", "name", "description", "data", "evaluate", "submit", "optional_datasets", "scale", "models"});
  root.allow_keys(keys);

  Experiment experiment{.name = "experiment"};
  if (const auto name = root.find("name")) experiment.name = name->text();
  root.read_key({"description"}, experiment.description);
  root.read_key({"scale", "", 1e-6, 1}, experiment.scale);
  for_each_field(experiment.predict, [&](const Field& field, auto& member) { root.read_key(field, member); });
  parse_data(root, folder, experiment);
  if (const auto datasets = root.find("optional_datasets")) experiment.optional_datasets = datasets->texts();
  experiment.evaluate = parse_groups(root.at("evaluate"), experiment);
  if (experiment.evaluate.empty()) root.at("evaluate").fail("name at least one group to evaluate on.");
  for (const Node& item : root.at("models").items()) experiment.models.push_back(parse_model(item, experiment, folder));
  if (experiment.models.empty()) root.at("models").fail("add at least one model.");
  return experiment;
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
