#include "ui/session/file_options.h"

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

DatasetOptions options_of(const FileOptions& all, const Path& file) {
  const auto found = all.find(file);
  return found == all.end() ? DatasetOptions() : found->second;
}

}  // namespace outspan
