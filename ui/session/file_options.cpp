#include "ui/session/file_options.h"
#include "core/data/read.h"

namespace outspan {
namespace {

constexpr auto setting = "dataset_options";

}  // namespace

FileOptions load_file_options(const Workspace& workspace) {
  const Json stored = Json::parse(workspace.setting(setting), nullptr, /*allow_exceptions=*/false);
  FileOptions all;
  if (!stored.is_object()) return all;
  for (const auto& [path, options] : stored.items()) all[workspace.folder() / path] = options.get<DatasetOptions>();
  return all;
}

void save_file_options(const Workspace& workspace, const Path& file, const DatasetOptions& options) {
  FileOptions all = load_file_options(workspace);
  all[fs::absolute(file)] = options;
  // Paths into the workspace are kept relative, so that it can be moved.
  const std::string inside = workspace.folder() / "";
  Json stored = Json::object();
  for (const auto& [path, its_options] : all) {
    const std::string& whole = path.native();
    if (its_options != DatasetOptions())
      stored[whole.substr(whole.starts_with(inside) ? inside.size() : 0)] = its_options;
  }
  workspace.set_setting(setting, stored.dump());
}

Json options_by_dataset(const Workspace& workspace, const Json& groups) {
  Json datasets = Json::object();
  for (const auto& [file, options] : load_file_options(workspace)) {
    const auto leads_to_it = [&](const Json& path) {
      return path == file.string() || (path == file.parent_path().string() && fs::exists(file));
    };
    for (const auto& [group, paths] : groups.items()) {
      // One path alone iterates as a list of itself.
      if (std::any_of(paths.begin(), paths.end(), leads_to_it)) datasets[group + "/" + dataset_name(file)] = options;
    }
  }
  return datasets;
}

DatasetOptions options_of(const FileOptions& all, const Path& file) {
  const auto found = all.find(file);
  return found == all.end() ? DatasetOptions() : found->second;
}

}  // namespace outspan
