#include "core/experiment/file/model_parser.h"

#include <algorithm>

#include "core/experiment/file/paths.h"
#include "core/experiment/file/stage_parser.h"

namespace outspan {
namespace {

// A name as written stands for every model that its entry made.
std::vector<ModelDescription> models_called(const Experiment& experiment, const std::string& name) {
  std::vector<ModelDescription> models;
  for (const ModelDescription& model : experiment.models) {
    if (model.name == name || model.written_name == name) models.push_back(model);
  }
  return models;
}

void require_new_name(const std::string& name, const Node& entry, const Experiment& experiment) {
  if (!models_called(experiment, name).empty())
    entry.at("name").fail(strf("two models are named '{}'; rename one.", name));
}

Ensemble parse_ensemble(const Node& node, const Experiment& experiment) {
  node.allow_keys({"of", "by"});
  Ensemble ensemble;
  for (const Node& item : node.at("of").items()) {
    const std::string name = item.text();
    Names earlier;
    for (const ModelDescription& model : experiment.models) earlier.push_back(model.name);
    const std::vector<ModelDescription> members = models_called(experiment, name);
    if (members.empty()) item.fail(strf("'{}' is not an earlier model; {}", name, suggest(name, earlier)));
    for (const ModelDescription& member : members) {
      if (std::ranges::count(ensemble.members, member.name) > 0) item.fail("this model is listed twice; keep one.");
      ensemble.members.push_back(member.name);
    }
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

void resolve_stage_models(Stage& stage, const Experiment& experiment, const Path& folder) {
  for (const std::string& teacher : std::exchange(stage.teachers, {})) {
    const std::vector<ModelDescription> earlier = models_called(experiment, teacher);
    for (const ModelDescription& model : earlier) stage.teachers.push_back(model.name);
    if (earlier.empty()) stage.teachers.push_back(resolve_model(teacher, folder));
  }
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
  model.written_name = model.name;
  require_new_name(model.name, node, experiment);
  if (const auto stages = node.find("stages")) {
    for (const Node& item : stages->items())
      resolve_stage_models(model.stages.emplace_back(parse_stage(item, experiment)), experiment, folder);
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

// One model that an entry starts from, and what tells it from the entry's others.
struct Start {
  std::string from;
  std::string label;
};

std::vector<Start> parse_starts(const Node& from, const Experiment& experiment, const Path& folder) {
  std::vector<Start> starts;
  for (const Node& item : from.items()) {
    const std::string text = item.text();
    const std::vector<ModelDescription> earlier = models_called(experiment, text);
    for (const ModelDescription& model : earlier) {
      starts.push_back({model.name, model.start_label.empty() ? model.name : model.start_label});
    }
    if (!earlier.empty()) continue;
    const std::string last_part = (Path(text) / "").parent_path().filename();
    const bool taken = std::ranges::count(starts, last_part, &Start::label) > 0;
    starts.push_back({resolve_model(text, folder), taken ? text : last_part});
  }
  if (starts.empty()) from.fail("the list is empty; name a model.");
  return starts;
}

}  // namespace

void add_models(const Node& entry, const Path& folder, Experiment& experiment) {
  ModelDescription model = parse_model(entry, experiment, folder);
  const std::optional<Node> from = entry.find("from");
  const std::vector<Start> starts = from ? parse_starts(*from, experiment, folder) : std::vector{Start{model.from}};
  for (const Start& start : starts) {
    model.from = start.from;
    if (starts.size() > 1) {
      model.start_label = start.label;
      model.name = strf("{} ({})", model.written_name, start.label);
      require_new_name(model.name, entry, experiment);
    }
    experiment.models.push_back(model);
  }
}

}  // namespace outspan
