#include "ui/launch/opened_options.h"

#include <algorithm>

#include "core/data/read.h"
#include "ui/session/file_options.h"

namespace outspan {
namespace {

bool names_file(const Json& paths, const Path& file) {
  const Json list = paths.is_array() ? paths : Json::array({paths});
  const auto leads_to_it = [&file](const Json& path) {
    return path == file.string() || (path == file.parent_path().string() && fs::exists(file));
  };
  return std::any_of(list.begin(), list.end(), leads_to_it);
}

}  // namespace

Json with_opened_options(Json document, const Session& session) {
  if (!document.is_object() || !document.value("data", Json()).is_object()) return document;
  const Json groups = document["data"];
  const Json earlier = document.value("datasets", Json::object());
  if (!earlier.is_object()) return document;
  Json datasets = Json::object();
  for (const auto& [name, options] : earlier.items()) {
    const std::string group = name.substr(0, name.find('/'));
    const bool follows_data = group != name && session.data().contains(group);
    if (groups.contains(group) && !follows_data) datasets[name] = options;
  }
  for (const auto& [file, options] : load_file_options(session.workspace())) {
    for (const auto& [group, paths] : groups.items()) {
      if (names_file(paths, file)) datasets[group + "/" + dataset_name(file)] = options;
    }
  }
  document.erase("datasets");
  if (!datasets.empty()) document["datasets"] = std::move(datasets);
  return document;
}

}  // namespace outspan
