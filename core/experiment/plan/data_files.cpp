#include "core/experiment/plan/data_files.h"

#include <algorithm>

#include "core/data/read.h"
#include "core/experiment/plan/file_facts.h"

namespace outspan {
namespace {

std::vector<Path> files_in(const std::vector<Path>& paths) {
  std::vector<Path> files;
  for (const Path& path : paths) std::ranges::copy(list_data_files(path), std::back_inserter(files));
  return files;
}

// A group that no model uses need not exist.
std::vector<Path> files_of_all_groups(const Experiment& experiment) {
  std::vector<Path> files;
  for (const auto& [group, paths] : experiment.data) {
    for (const Path& path : paths) {
      if (std::error_code unknown; !fs::exists(path, unknown)) continue;
      std::ranges::copy(list_data_files(path), std::back_inserter(files));
    }
  }
  return files;
}

DatasetOptions options_named(const Experiment& experiment, const std::string& name) {
  const auto found = experiment.dataset_options.find(name);
  return found == experiment.dataset_options.end() ? DatasetOptions() : found->second;
}

void check_dataset_names(const Experiment& experiment, const std::string& group, const std::vector<Path>& files) {
  Names names;
  for (const Path& file : files) names.push_back(group + "/" + dataset_name(file));
  for (const auto& [name, options] : experiment.dataset_options) {
    if (!name.starts_with(group + "/") || std::ranges::count(names, name) > 0) continue;
    throw InputError(strf("\"datasets\" names '{}', which is not in the group; {}", name, suggest(name, names)));
  }
}

}  // namespace

std::vector<DataFile> data_files(const Experiment& experiment, const std::string& group) {
  const std::vector<Path> files = files_in(experiment.data.at(group));
  check_dataset_names(experiment, group, files);
  const DatasetOptions general = options_named(experiment, "");
  const std::vector<Path> all = general.columns.empty() ? files : files_of_all_groups(experiment);
  const std::vector<DatasetOptions> of_all = remembered_options_for(all, general);
  const std::vector<DatasetOptions> of_group = remembered_options_for(files, options_named(experiment, group));
  std::vector<DataFile> result;
  result.reserve(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    const DatasetOptions shared = overlaid(of_all.at(std::ranges::find(all, files[i]) - all.begin()), of_group[i]);
    result.push_back({files[i], overlaid(shared, options_named(experiment, group + "/" + dataset_name(files[i])))});
  }
  return result;
}

}  // namespace outspan
