#include "core/experiment/file/dataset_options.h"

#include "core/analysis/scoring/language.h"

namespace outspan {
namespace {

Columns parse_columns(const Node& node) {
  Columns columns;
  for (const auto& [role, paths] : node.members()) {
    for (const std::string& path : paths.texts()) {
      try {
        add_column(columns, role, path);
      } catch (const InputError& error) {
        paths.fail(error.what());
      }
    }
  }
  return columns;
}

std::string parse_language(const Node& node) {
  const std::string code = node.text();
  try {
    return find_language(code).code;
  } catch (const InputError& error) {
    node.fail(error.what());
  }
}

DatasetOptions parse_options(const Node& node) {
  DatasetOptions options;
  if (const auto columns = node.find("columns")) options.columns = parse_columns(*columns);
  if (const auto language = node.find("language")) options.language = parse_language(*language);
  return options;
}

}  // namespace

Names dataset_option_keys() {
  return {"columns", "language"};
}

void parse_dataset_options(const Node& root, Experiment& experiment) {
  experiment.dataset_options[""] = parse_options(root);
  const std::optional<Node> datasets = root.find("datasets");
  if (!datasets) return;
  Names groups;
  for (const auto& [group, paths] : experiment.data) groups.push_back(group);
  for (const auto& [name, node] : datasets->members()) {
    const std::string group = name.substr(0, name.find('/'));
    if (!experiment.data.contains(group)) node.fail(strf("'{}' is not a group; {}", group, suggest(group, groups)));
    node.allow_keys(dataset_option_keys());
    experiment.dataset_options[name] = parse_options(node);
  }
}

}  // namespace outspan
