#include "core/experiment/file/probe_parser.h"

#include <algorithm>

#include "core/data/probe/probes.h"
#include "core/experiment/file/stage_parser.h"

namespace outspan {
namespace {

Probe parse_rule(const Node& node, Probe probe) {
  node.allow_keys({"name", "find", "replace", "in", "regex"});
  RewriteRule& rule = probe.rule.emplace(node.at("find").text());
  node.read_key({"replace"}, rule.replace);
  node.read_key({"in"}, rule.in);
  if (const auto regex = node.find("regex")) rule.regex = regex->flag();
  probe.name = strf("{} → {}", rule.find, rule.replace);
  node.read_key({"name"}, probe.name);
  return probe;
}

std::vector<Probe> parse_tests(const Node& node) {
  Probe shared;
  node.read_key({"seed", "", 0, 9e15}, shared.seed);
  node.read_key({"questions", "", 1, 1e9}, shared.questions);
  std::vector<Probe> probes;
  const auto add = [&](const Node& place, const Probe& probe) {
    try {
      check_probe(probe);
    } catch (const InputError& error) {
      place.fail(error.what());
    }
    if (std::ranges::count(probes, probe.name, &Probe::name) > 0)
      place.fail(strf("two tests are named '{}'; rename one.", probe.name));
    probes.push_back(probe);
  };
  const auto add_built_in = [&](const Node& place, const std::string& name) {
    add(place, {name, std::nullopt, shared.seed, shared.questions});
  };
  if (const auto tests = node.find("tests")) {
    for (const Node& item : tests->items()) add_built_in(item, item.text());
  } else {
    for (const ProbeFacts& test : built_in_probes()) add_built_in(node, test.name);
  }
  if (const auto rules = node.find("rules")) {
    for (const Node& item : rules->items()) add(item, parse_rule(item, shared));
  }
  if (probes.empty()) node.fail("there is no test; name one, or add a rule.");
  return probes;
}

}  // namespace

Probing parse_probing(const Node& node, const Experiment& experiment) {
  node.allow_keys({"tests", "rules", "on", "models", "seed", "questions", "only"});
  Probing probing{parse_tests(node), experiment.evaluate};
  if (const auto groups = node.find("on")) probing.groups = parse_groups(*groups, experiment);
  if (const auto only = node.find("only")) probing.only = only->flag();
  Names known;
  for (const ModelDescription& model : experiment.models) {
    known.push_back(model.name);
    if (model.report) probing.models.push_back(model.name);
  }
  if (const auto models = node.find("models")) {
    probing.models = models->texts();
    for (const std::string& name : probing.models) {
      if (std::ranges::count(known, name) == 0)
        models->fail(strf("'{}' is not a model; {}", name, suggest(name, known)));
    }
  }
  return probing;
}

}  // namespace outspan
