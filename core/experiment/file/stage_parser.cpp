#include "core/experiment/file/stage_parser.h"

#include <algorithm>
#include <set>

namespace outspan {
namespace {

constexpr std::size_t max_variants = 1000;
const std::string other_datasets = "*";

void check_group(const Node& node, const std::string& group, const Experiment& experiment) {
  if (experiment.data.contains(group)) return;
  Names groups;
  for (const auto& [name, paths] : experiment.data) groups.push_back(name);
  node.fail(strf("'{}' is not a group of \"data\"; {}", group, suggest(group, groups)));
}

AugmentSettings parse_augmentation(const Node& node) {
  AugmentSettings settings;
  node.allow_keys(field_keys<AugmentSettings>());
  for_each_field(settings, [&](const Field& field, auto& member) { node.read_key(field, member); });
  return settings;
}

DataUse parse_use(const Node& node, const Experiment& experiment) {
  DataUse use{.place = node.place()};
  if (node.value().is_object()) {
    node.allow_keys({"use", "augment", "originals", "replace", "replay"});
    node.read_key({"replay", "", 1, 1e9}, use.replay);
    if (const auto augment = node.find("augment")) {
      for (const Node& item : augment->items()) use.augment.push_back(parse_augmentation(item));
    }
    if (const auto originals = node.find("originals")) use.originals = originals->flag();
    if (const auto replace = node.find("replace")) use.replace = replace->flag();
    if (!use.originals && use.augment.empty())
      node.fail("without originals or copies nothing is left; add \"augment\".");
  }
  const Node name = node.value().is_object() ? node.at("use") : node;
  use.group = name.text();
  if (const auto slash = use.group.find('/'); slash != std::string::npos) {
    use.dataset = use.group.substr(slash + 1);
    use.group.resize(slash);
  }
  check_group(name, use.group, experiment);
  return use;
}

// The values that a setting takes for one dataset.
std::vector<Node> values_for(const Node& setting, const std::string& dataset) {
  if (!setting.value().is_object()) return setting.items();
  const auto members = setting.members();
  for (const std::string& wanted : {dataset, other_datasets}) {
    for (const auto& [name, values] : members) {
      if (name == wanted) return values.items();
    }
  }
  return {};
}

// Every combination of the settings' values; nothing if some setting has none for this dataset.
std::vector<Variant> expand(const Node& stage, const std::string& dataset) {
  std::vector<Variant> variants(1);
  for (const std::string& key : field_keys<TrainSettings>()) {
    const auto setting = stage.find(key);
    if (!setting || key == "seed") continue;
    const std::vector<Node> values = values_for(*setting, dataset);
    if (values.empty() && !setting->value().is_object()) setting->fail("the list is empty; give at least one value.");
    if (variants.size() * values.size() > max_variants) {
      setting->fail(strf("the sweep has more than {} combinations; shorten its lists.", max_variants));
    }
    std::vector<Variant> wider;
    for (const Variant& variant : variants) {
      for (const Node& value : values) {
        Variant next = variant;
        for_each_field(next.settings, [&](const Field& field, auto& member) {
          if (field.key != key) return;
          value.read(field, member);
          const Json shown = field_to_json(member);
          if (values.size() == 1) return;
          next.label += strf("{}{} {}", next.label.empty() ? "" : ", ", key,
                             shown.is_string() ? shown.get<std::string>() : shown.dump());
        });
        if (std::ranges::count(wider, next.settings, &Variant::settings) > 0)
          value.fail("this value is listed twice; keep one.");
        wider.push_back(std::move(next));
      }
    }
    variants = std::move(wider);
  }
  return variants;
}

void parse_variants(const Node& node, Stage& stage) {
  stage.variants = expand(node, other_datasets);
  for (const std::string& key : field_keys<TrainSettings>()) {
    const auto setting = node.find(key);
    if (!setting || !setting->value().is_object() || key == "seed") continue;
    if (!stage.per_dataset) setting->fail("a value for each dataset needs \"per_dataset\": true.");
    for (const auto& [dataset, values] : setting->members()) {
      if (dataset != other_datasets) stage.dataset_variants[dataset] = expand(node, dataset);
    }
  }
}

std::vector<std::uint64_t> parse_seeds(const Node& node) {
  std::vector<std::uint64_t> seeds;
  for (const Node& item : node.items()) {
    TrainSettings settings;
    for_each_field(settings, [&](const Field& field, auto& member) {
      if (std::string_view(field.key) == "seed") item.read(field, member);
    });
    if (std::ranges::count(seeds, settings.seed) > 0) item.fail("this seed is listed twice; keep one.");
    if (seeds.size() == max_variants) node.fail(strf("there are more than {} seeds; shorten the list.", max_variants));
    seeds.push_back(settings.seed);
  }
  return seeds;
}

void parse_selection(const Node& node, const Experiment& experiment, Stage& stage) {
  const std::optional<Node> groups = node.find("select_on");
  if (stage.per_dataset || stage.variants.size() > 1) stage.selection = Selection::carved;
  const bool names_groups = groups && !groups->items().empty();
  if (names_groups) stage.selection = Selection::validation;
  node.read_key({"select"}, stage.selection);
  if (stage.selection == Selection::validation) {
    stage.select_on = parse_groups(node.at("select_on"), experiment);
  } else if (names_groups) {
    groups->fail("select_on goes with \"select\": \"validation\"; change or remove one.");
  }
}

void check_variants(const Node& node, const Stage& stage, const std::vector<Variant>& variants) {
  if (variants.size() > 1 && stage.selection == Selection::none) {
    node.at("select").fail("a sweep has to choose among its trials; use carved or reported.");
  }
  const auto answers = [](const Variant& variant) { return facts_of(variant.settings.method).answers_questions(); };
  const auto by_loss = std::ranges::find_if_not(variants, answers);
  if (by_loss != variants.end() && std::ranges::any_of(variants, answers)) {
    node.at("method").fail(strf("{} is chosen by loss and the other methods by F1; give it a model of its own.",
                                name_of(by_loss->settings.method)));
  }
  if (stage.selection == Selection::cross_validation && by_loss != variants.end())
    node.at("select").fail("cross-validation judges answers, which this method does not give; use carved.");
  if (stage.selection == Selection::cross_validation && stage.search == Search::halving)
    node.at("search").fail("cross-validation trains every trial to its end; use grid.");
  const auto taught = [](const Variant& variant) { return facts_of(variant.settings.method).has_teachers(); };
  if (!variants.empty() && std::ranges::any_of(variants, taught) == stage.teachers.empty()) {
    stage.teachers.empty() ? node.at("method").fail("this method needs a teacher; name one under \"teacher\".")
                           : node.at("teacher").fail("only distillation has teachers; set \"method\": \"distill\".");
  }
  if (stage.search == Search::halving && variants.size() == 2) {
    node.at("search").fail("halving needs at least three trials to save half the work; add one, or use grid.");
  }
}

}  // namespace

Names parse_groups(const Node& node, const Experiment& experiment) {
  Names groups;
  for (const Node& item : node.items()) {
    check_group(item, item.text(), experiment);
    if (std::ranges::count(groups, item.text()) == 0) groups.push_back(item.text());
  }
  return groups;
}

Stage parse_stage(const Node& node, const Experiment& experiment) {
  Names keys = field_keys<TrainSettings>();
  keys.insert(keys.begin(), {"data", "per_dataset", "select", "select_on", "carve", "search", "watch",
                             "checkpoint_every", "folds", "margin", "average_folds", "teacher", "teacher_quantize"});
  node.allow_keys(keys);

  Stage stage{.place = node.place()};
  for (const Node& item : node.at("data").items()) stage.data.push_back(parse_use(item, experiment));
  if (stage.data.empty()) node.at("data").fail("the stage has no data; name a group to train on.");
  if (const auto per_dataset = node.find("per_dataset")) stage.per_dataset = per_dataset->flag();
  if (const auto watch = node.find("watch")) stage.watch = parse_groups(*watch, experiment);
  if (const auto seeds = node.find("seed")) stage.seeds = parse_seeds(*seeds);
  parse_variants(node, stage);

  parse_selection(node, experiment, stage);
  node.read_key({"checkpoint_every", "", 1, 1e9}, stage.checkpoint_every);
  node.read_key({"carve", "", 0.001, 0.9}, stage.carve);
  node.read_key({"search"}, stage.search);
  node.read_key({"folds", "", 2, 20}, stage.folds);
  node.read_key({"margin", "", 0, 10}, stage.margin);
  if (const auto average = node.find("average_folds")) stage.average_folds = average->flag();
  if (const auto teachers = node.find("teacher")) stage.teachers = teachers->texts();
  node.read_key({"teacher_quantize"}, stage.teacher_quantize);
  if (std::ranges::all_of(stage.data, [](const DataUse& use) { return use.replay.has_value(); }))
    node.at("data").fail("all of the stage's data is replayed; add the data to tune on.");
  check_variants(node, stage, stage.variants);
  for (const auto& [dataset, variants] : stage.dataset_variants) check_variants(node, stage, variants);
  return stage;
}

}  // namespace outspan
