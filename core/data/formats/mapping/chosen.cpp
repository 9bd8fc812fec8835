#include "core/data/formats/mapping/chosen.h"

#include <algorithm>

#include "core/data/formats/csv.h"
#include "core/data/formats/mapping/layouts.h"

namespace outspan {
namespace {

constexpr std::size_t max_listed_records = 100;
constexpr std::size_t max_listed_paths = 200;

bool holds(const Value& record, const std::string& path) {
  Value made;
  const Value* value = find_path(record, column_key(path), made);
  const bool nothing_gathered = value == &made && made.is_list() && made.items.empty();
  return value && !nothing_gathered;
}

std::optional<std::string> locate(const Value& record, std::string path) {
  while (!holds(record, path)) {
    const std::size_t dot = path.find('.');
    const std::string head = column_key(path.substr(0, dot));
    if (dot == std::string::npos || (head != "data" && head != "paragraphs" && head != "rows")) return std::nullopt;
    path.erase(0, dot + 1);
  }
  return path;
}

}  // namespace

RecordReader reader_for(const Columns& chosen) {
  const auto names = [&](ColumnRole role, Names RolePaths::* usual, bool heads) {
    Names all = usual_paths(usual);
    const auto paths = chosen.find(role);
    if (paths == chosen.end()) return all;
    const std::string& path = paths->second.front();
    if (heads) all.insert(all.begin(), path.substr(0, path.find('.')));
    all.insert(all.begin(), path);
    return all;
  };
  return {.passage_columns = names(ColumnRole::passage, &RolePaths::passage, /*heads=*/true),
          .question_columns = names(ColumnRole::question, &RolePaths::question, /*heads=*/true),
          .question_keys = names(ColumnRole::question, &RolePaths::question, /*heads=*/false)};
}

void add_paths(const Value& record, Names& paths) {
  for (const Leaf& leaf : leaves_of(record)) {
    if (paths.size() == max_listed_paths) return;
    if (!leaf.path.empty() && std::ranges::count(paths, leaf.path) == 0) paths.push_back(leaf.path);
  }
}

LocatedColumns locate_columns(std::string_view bytes, const Path& file, const Columns& chosen) {
  LocatedColumns located;
  if (chosen.empty()) return located;
  std::map<std::string, std::optional<std::string>> places;
  for (const auto& [role, paths] : chosen) {
    for (const std::string& path : paths) places[path];
  }
  const auto look_in = [&](const Value& object) {
    for (auto& [path, place] : places) {
      if (!place) place = locate(object, path);
    }
    return std::ranges::any_of(places, [](const auto& entry) { return !entry.second; });
  };
  RecordReader reader = reader_for(chosen);
  reader.wrapper = [&](const Value& wrapper, std::size_t) {
    const auto title = chosen.find(ColumnRole::title);
    if (title != chosen.end() && !places[title->second[0]])
      places[title->second[0]] = locate(wrapper, title->second[0]);
  };
  std::size_t records = 0;
  sample_records(bytes, file, reader, [&](const Record& record) {
    if (++records <= max_listed_records) add_paths(record.fields, located.paths);
    return look_in(record.fields);
  });
  for (const auto& [role, paths] : chosen) {
    for (const std::string& path : paths) {
      const auto ends_so = [&](const std::string& whole) {
        return column_key(whole).ends_with('.' + column_key(path));
      };
      const bool one_ends_so = std::ranges::count_if(located.paths, ends_so) == 1;
      if (!places[path] && one_ends_so) places[path] = *std::ranges::find_if(located.paths, ends_so);
      (places[path] ? located.found : located.missing)[role].push_back(places[path].value_or(path));
    }
  }
  return located;
}

void refuse_missing(const std::string& origin, const Columns& missing, const Names& paths) {
  const auto& [role, given] = *missing.begin();
  throw InputError(strf("{} has no column '{}' for the {}; {}", origin, given.front(), name_of(role),
                        suggest(given.front(), paths)));
}

}  // namespace outspan
