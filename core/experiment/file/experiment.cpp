#include "core/experiment/file/experiment.h"

#include <algorithm>
#include <set>

#include "core/base/install.h"
#include "core/base/limited_read.h"
#include "core/experiment/file/dataset_options.h"
#include "core/experiment/file/model_parser.h"
#include "core/experiment/file/paths.h"
#include "core/experiment/file/probe_parser.h"
#include "core/experiment/file/roles.h"
#include "core/experiment/file/stage_parser.h"

namespace outspan {
namespace {

constexpr int file_version = 1;
constexpr std::size_t max_experiment_bytes = 10'000'000;

// A group that is only submitted may stay empty until the user has test data.
void parse_data(const Node& root, const Path& folder, Experiment& experiment) {
  const std::optional<Node> submit = root.find("submit");
  const Names submitted = submit ? submit->texts() : Names();
  for (const auto& [group, paths] : root.at("data").members()) {
    if (group.empty() || group.find('/') != std::string::npos) paths.fail("name the group, without a '/'.");
    std::vector<Path>& files = experiment.data[group];
    for (const std::string& path : paths.texts()) files.push_back(resolve_path(path, folder));
    const bool optional = std::ranges::count(submitted, group) > 0;
    if (files.empty() && !optional) paths.fail(missing_data_text(group));
  }
  if (!submit) return;
  experiment.submit = parse_groups(*submit, experiment);
  std::erase_if(experiment.submit, [&](const std::string& group) { return experiment.data.at(group).empty(); });
}

void parse_hold_out(const Node& shares, Experiment& experiment) {
  for (const auto& [group, share] : shares.members()) {
    if (!experiment.data.contains(group)) share.fail(strf("'{}' is not a group of the data.", group));
    share.read({"hold_out", "", 0.01, 0.99}, experiment.hold_out[group]);
  }
}

void check_version(const Node& root) {
  int version = 0;
  root.at("version").read({"version", "", 1, 1e6}, version);
  if (version > file_version) root.at("version").fail("a later release of Outspan wrote this file; update Outspan.");
}

// JSON readers keep the last of two equal keys, which would hide a slip such as a second "lr".
Json read_without_repeats(const Path& file) {
  const std::string text = read_at_most(file, max_experiment_bytes, "check that it is an experiment, and not data");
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
  keys.insert(keys.begin(), {"version", "name", "title", "description", "data", "datasets", "hold_out", "evaluate",
                             "submit", "optional_datasets", "scale", "models", "probes"});
  std::ranges::copy(dataset_option_keys(), std::back_inserter(keys));
  root.allow_keys(keys);

  Experiment experiment{.name = "experiment"};
  if (const auto name = root.find("name")) experiment.name = name->text();
  root.read_key({"description"}, experiment.description);
  root.read_key({"scale", "", 1e-6, 1}, experiment.scale);
  for_each_field(experiment.predict, [&](const Field& field, auto& member) { root.read_key(field, member); });
  parse_data(root, folder, experiment);
  if (const auto shares = root.find("hold_out")) parse_hold_out(*shares, experiment);
  if (const auto datasets = root.find("optional_datasets")) experiment.optional_datasets = datasets->texts();
  parse_dataset_options(root, experiment);
  experiment.evaluate = parse_groups(root.at("evaluate"), experiment);
  if (experiment.evaluate.empty()) root.at("evaluate").fail("name at least one group to evaluate on.");
  for (const Node& item : root.at("models").items()) add_models(item, folder, experiment);
  if (experiment.models.empty()) root.at("models").fail("add at least one model.");
  if (const auto probes = root.find("probes")) experiment.probing = parse_probing(*probes, experiment);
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
      if (recipes.empty()) required_resource(Path("recipes") / (file_or_recipe + ".json"));  // throws, with the cause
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
