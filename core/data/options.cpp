#include "core/data/options.h"

#include <algorithm>

#include "core/text/unicode.h"

namespace outspan {

void add_column(Columns& columns, std::string_view role_name, std::string_view path) {
  const std::string word = lowercase(trimmed(role_name));
  const auto role = named<ColumnRole>(word == "answers" ? "answer" : word == "context" ? "passage" : word);
  if (trimmed(path).empty()) throw InputError(strf("the {} has no column; name one.", name_of(role)));
  Names& paths = columns[role];
  if (std::ranges::count(paths, trimmed(path)) > 0) return;
  const bool repeats = role == ColumnRole::answer || role == ColumnRole::start || role == ColumnRole::end;
  if (!paths.empty() && !repeats) throw InputError(strf("the {} has two columns; keep one.", name_of(role)));
  paths.emplace_back(trimmed(path));
}

std::string describe(const Columns& columns) {
  std::string text;
  for (const auto& [role, paths] : columns) {
    for (const std::string& path : paths) text += strf("{}{}={}", text.empty() ? "" : ", ", name_of(role), path);
  }
  return text;
}

void to_json(Json& json, const DatasetOptions& options) {
  json = Json::object();
  if (!options.language.empty()) json["language"] = options.language;
  for (const auto& [role, paths] : options.columns) {
    json["columns"][name_of(role)] = paths.size() == 1 ? Json(paths.front()) : Json(paths);
  }
}

void from_json(const Json& json, DatasetOptions& options) {
  options.language = json.value("language", "");
  const Json columns = json.value("columns", Json::object());
  for (const auto& [role, paths] : columns.items()) {
    options.columns[named<ColumnRole>(role)] = paths.is_array() ? paths.get<Names>() : Names{paths.get<std::string>()};
  }
}

DatasetOptions overlaid(DatasetOptions general, const DatasetOptions& particular) {
  for (const auto& [role, paths] : particular.columns) general.columns[role] = paths;
  if (!particular.language.empty()) general.language = particular.language;
  return general;
}

}  // namespace outspan
